// objrt_onClassRegistered lets a hook wait for a class that does not exist yet.
#include "trail.h"

NOTING_METHOD(body)

static void appeared(Class cls, void *wanted) {
    note(class_getName(cls));
    CHECK(objc_lookUpClass(class_getName(cls)) == cls);
    if (!strcmp(class_getName(cls), wanted)) hook_class(cls, "m", BEFORE, note_label, "hook");
}

int main(void) {
    make_class("NSObject", "Early");
    CHECK(!objrt_onClassRegistered(NULL, NULL));
    CHECK(objrt_onClassRegistered(appeared, "Plugin"));
    make_class("NSObject", "Other");
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Plugin", 0);
    ADD_METHOD(cls, "m", body, "v@:");
    CHECK_TRAIL("Other");
    objc_registerClassPair(cls);
    CHECK_TRAIL("Plugin");

    // The hidden subclass of hooked objects is not announced.
    id object = SEND(id, cls, "new");
    hook_object(object, "m", AFTER, note_label, "own");
    CHECK_SEND(object, "m", "hook body own");
    objc_release(object);
}
