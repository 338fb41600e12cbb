// AspectOptionOverrides runs a hook once for each message, whichever class answers it.
#include "trail.h"

enum { OVERRIDES = AspectOptionOverrides };

static Class base, middle, leaf;

NOTING_METHOD(base_m)
static void middle_m(METHOD) { note("middle_m"), send_super(self, _cmd, middle); }
static void leaf_m(METHOD) { note("leaf_m"), send_super(self, _cmd, leaf); }
static void suicide(METHOD) { send_super(self, _cmd, leaf), objc_release(self); }

static void note_owner(aspect_info_t *info, UNUSED void *context) {
    note(class_getName(aspect_getMethodClass(info)));
    aspect_invokeOriginal(info);
}

static void check_send(Class cls, const char *expected) {
    id object = SEND(id, cls, "new");
    CHECK_SEND(object, "m", expected);
    objc_release(object);
}

int main(void) {
    base = make_class("NSObject", "Base"), middle = make_class("Base", "Middle");
    leaf = make_class("Middle", "Leaf");
    ADD_METHOD(base, "m", base_m, "v@:");
    ADD_METHOD(middle, "m", middle_m, "v@:");
    check_send(leaf, "middle_m base_m");

    int releases = 0;
    aspect_token_t token = aspect_hookClass(base, SELECTOR("m"), BEFORE | OVERRIDES, note_owner,
                                            &releases, count_release, NULL);
    check_send(base, "Base base_m");
    check_send(leaf, "Middle middle_m base_m");
    ADD_METHOD(leaf, "m", leaf_m, "v@:");
    check_send(leaf, "Leaf leaf_m middle_m base_m");
    CHECK(!aspect_copyClassHookList(leaf, NULL));

    // Other hooks still run where dispatch reaches them.
    aspect_token_t plain = hook_class(base, "m", INSTEAD | HIERARCHY, note_label, "plain");
    check_send(leaf, "Leaf leaf_m middle_m plain base_m");
    unhook(plain);
    id object = SEND(id, leaf, "new");
    hook_object(object, "m", AFTER, note_owner, NULL);
    CHECK_SEND(object, "m", "Leaf leaf_m middle_m base_m Leaf");
    objc_release(object);
    object = SEND(id, base, "new");
    observe(object, "m");
    CHECK_SEND(object, "m", "Observed1 notified base_m");
    objc_release(object);

    // A class that is disposed of, or moves away, takes only its own share of the hook.
    Class passing = make_class("Base", "Passing"), stranger = make_class("NSObject", "Stranger");
    ADD_METHOD(passing, "m", base_m, "v@:");
    check_send(passing, "Passing base_m");
    class_setSuperclass(passing, stranger);
    check_send(passing, "base_m");
    class_setSuperclass(passing, base);
    check_send(passing, "Passing base_m");
    objc_disposeClassPair(passing);
    check_send(middle, "Middle middle_m base_m");
    CHECK_EQUAL(releases, 0);
    unhook(token);
    CHECK_EQUAL(releases, 1);
    check_send(leaf, "leaf_m middle_m base_m");

    // The hook is on a class that only inherits the method, and the receiver dies in the call.
    ADD_METHOD(base, "end", base_m, "v@:");
    ADD_METHOD(leaf, "end", suicide, "v@:");
    hook_class(middle, "end", AFTER | OVERRIDES, note_owner, NULL);
    CHECK_SEND(SEND(id, leaf, "new"), "end", "base_m Leaf");
    object = SEND(id, base, "new");
    CHECK_SEND(object, "end", "base_m");

    aspect_error_t error;
    CHECK(!aspect_hookObject(object, SELECTOR("m"), OVERRIDES, do_nothing, NULL, NULL, &error));
    CHECK(error.code == AspectErrorInvalidArgument && strstr(error.message, "AspectOptionOverrides"));
    objc_release(object);
}
