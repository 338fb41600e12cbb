// Methods of one object are in a class that `object_getClass` skips, and that goes with the object.
#include "hooks/trail.h"
#include "mortal.h"
#include <objc/objc-gnustep.h>

NOTING_METHOD(shared)
NOTING_METHOD(other)
static void own(METHOD) {
    note("own");
    send_super(self, _cmd, *(Class *)self);
}
static void go(METHOD) { objc_release(self); }

static void look(aspect_info_t *info, UNUSED void *context) {
    note(objrt_invocationGetTarget(aspect_getInvocation(info)) ? "alive" : "nil");
}

int main(void) {
    mortal_class();
    Class cls = make_class("Mortal", "Thing");
    ADD_METHOD(cls, "m", shared, "v@:");
    ADD_METHOD(cls, "go", go, "v@:");
    id object = class_createInstance(cls, 0), sibling = class_createInstance(cls, 0);

    CHECK(object_addMethod_np(object, SELECTOR("m"), (IMP)own, "v@:"));
    CHECK(!object_addMethod_np(object, SELECTOR("m"), (IMP)other, "v@:"));
    CHECK(object_getClass(object) == cls && SEND(Class, object, "class") == cls);
    CHECK(objc_getClass("Thing") == cls && SEND(BOOL, object, "isMemberOfClass:", cls));
    CHECK_SEND(object, "m", "own shared");
    CHECK_SEND(sibling, "m", "shared");
    CHECK(!object_replaceMethod_np(object, SELECTOR("n"), (IMP)shared, "v@:"));
    CHECK(object_replaceMethod_np(object, SELECTOR("n"), (IMP)other, "v@:") == (IMP)shared);
    CHECK_SEND(object, "n", "other");

    id copy = object_copy(object, 0);
    CHECK_SEND(copy, "m", "shared");
    objc_release(copy);

    // Hooks, before the object has methods of its own and after.
    unhook(hook_object(object, "m", BEFORE, note_label, "hook"));
    CHECK_SEND(object, "m", "own shared");
    aspect_token_t token = hook_object(sibling, "m", BEFORE, note_label, "hook");
    CHECK(object_addMethod_np(sibling, SELECTOR("m"), (IMP)own, "v@:"));
    CHECK_SEND(sibling, "m", "hook own shared");
    unhook(token);
    CHECK_SEND(sibling, "m", "own shared");
    CHECK(SEND(Class, sibling, "class") == cls);
    objc_release(sibling);

    // The class ends while a call of its hook is still running.
    hook_object(object, "go", AFTER, look, NULL);
    CHECK_SEND(object, "go", "nil");
    CHECK_EQUAL(deaths, 3);

    CHECK(object_addMethod_np((id)cls, SELECTOR("m"), (IMP)other, "v@:"));
    CHECK_SEND(cls, "m", "other");
    CHECK(!object_addMethod_np((id)1, SELECTOR("m"), (IMP)other, "v@:"));
    CHECK_ERROR("tagged");

    char alias[] = "Alias";
    CHECK(class_registerAlias_np(cls, alias) && class_registerAlias_np(cls, alias));
    alias[0] = 0;
    CHECK(objc_getClass("Alias") == cls && !class_registerAlias_np(mortal_class(), "Alias"));
    CHECK(!class_registerAlias_np(cls, "NSObject"));
    objc_disposeClassPair(cls);
    CHECK(!objc_lookUpClass("Thing") && !objc_lookUpClass("Alias"));
}
