// A root class can say that its counting methods are the runtime's, and is then not sent them. A
// subclass that overrides one is sent it all the same.
#include "mortal.h"
#include <objc/objc-gnustep.h>

static int sent;

static id retain(METHOD) { return sent++, objc_retain_fast_np(self); }
static void release(METHOD) { sent++, objc_release_fast_np(self); }
static void mark(METHOD) {}

static int messages_to_count(Class cls) {
    id object = class_createInstance(cls, 0);
    sent = 0;
    CHECK_EQUAL(object_getRetainCount_np(objc_retain(object)), 2);
    objc_release(object);
    objc_release(object);
    return sent;
}

static void check_mark(const char *name, const char *root_name, const char *subclass_name) {
    Class root = make_class(NULL, root_name), subclass = make_class(root_name, subclass_name);
    ADD_METHOD(root, "retain", retain, "@@:");
    ADD_METHOD(root, "release", release, "v@:");
    CHECK_EQUAL(messages_to_count(root), 3);
    ADD_METHOD(root, name, mark, "v@:");
    CHECK_EQUAL(messages_to_count(root) + messages_to_count(subclass), 0);
    ADD_METHOD(subclass, "retain", retain, "@@:");
    CHECK_EQUAL(messages_to_count(subclass), 3);
}

int main(void) {
    check_mark("_ARCCompliantRetainRelease", "GNUstepRoot", "GNUstepSubclass");
    check_mark("_usesRuntimeRR", "ObjFWRoot", "ObjFWSubclass");
}
