// The IMP of a missing method is _objc_msgForward, and calling it forwards.
#include "check.h"

static long twice(METHOD, long x) { return 2 * x; }
static id to_class(METHOD) { return (id)object_getClass(self); }

int main(void) {
    Class cls = make_class("NSObject", "Relay");
    ADD_METHOD(cls, "forwardingTargetForSelector:", to_class, "@@::");
    ADD_CLASS_METHOD(cls, "twice:", twice, "q@:q");
    SEL sel = sel_registerName("twice:");
    IMP imp = class_getMethodImplementation(cls, sel);
    CHECK(imp == _objc_msgForward);
    CHECK(class_getMethodImplementation_stret(cls, sel) == _objc_msgForward_stret);
    CHECK(!class_getMethodImplementation(Nil, sel) && !class_getMethodImplementation(cls, NULL));

    id object = class_createInstance(cls, 0);
    CHECK_EQUAL(((long (*)(id, SEL, long))imp)(object, sel, 21), 42);
    objc_release(object);
}
