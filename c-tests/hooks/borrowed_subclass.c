// An object keeps its hidden subclass after its last hook, if another library has put something there.
#include "trail.h"

enum { NOTHING, METHOD_ADDED, METHOD_REPLACED, PROTOCOL, PROPERTY, HOOK, CHANGES };

NOTING_METHOD(body)
NOTING_METHOD(added)

static Class stated;
static Class answer(METHOD) { return stated; }

int main(void) {
    for (int run = 0; run < 2 * CHANGES; run++) {
        char name[32];
        snprintf(name, sizeof name, "Thing%d", run);
        stated = make_class("NSObject", name);
        ADD_METHOD(stated, "m", body, "v@:");
        id object = SEND(id, stated, "new");
        aspect_token_t token = hook_object(object, "m", BEFORE, note_label, "hook");
        Class hidden = object_getClass(object), side = run % 2 ? object_getClass((id)hidden) : hidden;

        int change = run / 2;
        if (change == METHOD_ADDED) ADD_METHOD(side, "added", added, "v@:");
        if (change == METHOD_REPLACED) CHECK(class_replaceMethod(side, SELECTOR("class"), (IMP)answer, "#@:"));
        if (change == PROTOCOL) CHECK(class_addProtocol(side, objc_getProtocol("AspectInfo")));
        if (change == PROPERTY) CHECK(class_addProperty(side, "extra", NULL, 0));
        if (change == HOOK) hook_class(side, "hash", BEFORE, do_nothing, NULL);
        unhook(token);

        CHECK(object_getClass(object) == (change == NOTHING ? stated : hidden));
        CHECK(SEND(Class, object, "class") == stated);
        CHECK_SEND(object, "m", "body");
        if (change == METHOD_ADDED) CHECK_SEND(run % 2 ? (id)object_getClass(object) : object, "added", "added");
        objc_release(object);
    }
}
