// Callbacks hear of new classes and methods, and may use the runtime.
#include "check.h"

static void on_class(Class cls, void *heard) {
    CHECK(objc_getClass(class_getName(cls)) == cls);
    strcat(heard, class_getName(cls));
}

static void on_method(Class cls, Method method, void *heard) {
    CHECK(class_getInstanceMethod(cls, method_getName(method)) == method);
    strcat(strcat(heard, class_isMetaClass(cls) ? "+" : "-"), sel_getName(method_getName(method)));
}

int main(void) {
    static char heard[64];
    CHECK(objrt_onClassRegistered(on_class, heard) && objrt_onMethodAdded(on_method, heard));
    Class cls = objc_allocateClassPair(Nil, "New", 0);
    ADD_METHOD(cls, "early", abort, "v@:");
    objc_registerClassPair(cls);
    ADD_METHOD(cls, "a", abort, "v@:");
    ADD_CLASS_METHOD(cls, "b", abort, "v@:");
    class_replaceMethod(cls, sel_registerName("a"), (IMP)exit, "v@:");
    objc_duplicateClass(cls, "Twin", 0);
    CHECK_TEXT(heard, "New-a+bTwin");
}
