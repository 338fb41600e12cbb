// The hooks of a class or an object can be listed, as they were installed.
#include "trail.h"

int main(void) {
    Class cls = make_class("NSObject", "Thing"), derived = make_class("Thing", "Derived");
    id object = SEND(id, cls, "new");
    const char *names[] = {"hash", "self", "hash"};
    unsigned options[] = {AFTER, INSTEAD | ONCE, BEFORE | HIERARCHY}, count = 9;
    aspect_token_t tokens[2][3];
    for (int i = 0; i < 3; i++) {
        tokens[0][i] = hook_class(cls, names[i], options[i], do_nothing, NULL);
        tokens[1][i] = hook_object(object, names[i], options[i], do_nothing, NULL);
    }
    for (int first = 0; first <= 3; first++) {
        for (int side = 0; side < 2; side++) {
            aspect_hook_description_t *list = side ? aspect_copyObjectHookList(object, &count)
                                                   : aspect_copyClassHookList(cls, &count);
            CHECK_EQUAL(count, 3 - first);
            CHECK(count ? !list[count].token : !list);
            for (int i = first; i < 3; i++) {
                aspect_hook_description_t hook = list[i - first];
                CHECK(hook.token == tokens[side][i] && hook.selector == SELECTOR(names[i]));
                CHECK_EQUAL(hook.options, options[i]);
            }
            free(list);
            CHECK(!aspect_copyClassHookList(derived, NULL));
            if (first < 3) unhook(tokens[side][first]);
        }
    }
    count = 9;
    CHECK(!aspect_copyClassHookList(Nil, &count) && count == 0);
    CHECK(!aspect_copyObjectHookList(nil, NULL) && !aspect_copyObjectHookList((id)0x14, NULL));
    objc_release(object);
}
