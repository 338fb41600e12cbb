// A duplicate has its own copies of the original's members, and shares its metaclass.
#include "check.h"

static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }

int main(void) {
    Class original = objc_allocateClassPair(objc_getClass("NSObject"), "Original", 0);
    CHECK(class_addIvar(original, "number", 8, 3, "q"));
    CHECK(class_addProperty(original, "number", &(objc_property_attribute_t){"T", "q"}, 1));
    CHECK(class_addProtocol(original, objc_getProtocol("NSObject")));
    ADD_METHOD(original, "which", one, "q@:");
    objc_registerClassPair(original);

    Class twin = objc_duplicateClass(original, "Twin", 0);
    CHECK(objc_getClass("Twin") == twin && !objc_duplicateClass(original, "Twin", 0));
    CHECK(object_getClass((id)twin) == object_getClass((id)original));
    CHECK(class_getSuperclass(twin) == class_getSuperclass(original));
    CHECK_EQUAL(class_getInstanceSize(twin), 16);
    CHECK_EQUAL(ivar_getOffset(class_getInstanceVariable(twin, "number")), 8);
    CHECK_TEXT(property_getAttributes(class_getProperty(twin, "number")), "Tq");
    CHECK(class_conformsToProtocol(twin, objc_getProtocol("NSObject")));

    id first = SEND(id, original, "new"), second = SEND(id, twin, "new");
    CHECK(object_getClass(second) == twin && SEND(long, second, "which") == 1);
    CHECK(class_replaceMethod(twin, sel_registerName("which"), (IMP)two, "q@:") == (IMP)one);
    CHECK(SEND(long, first, "which") == 1 && SEND(long, second, "which") == 2);
    objc_release(first);
    objc_release(second);

    objc_disposeClassPair(original);
    CHECK_ERROR("duplicates");
    objc_disposeClassPair(twin);
    objc_disposeClassPair(original);
    CHECK(!objc_getClass("Twin") && !objc_getClass("Original"));
}
