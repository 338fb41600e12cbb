// +initialize runs once for each class, superclass first, just before the first message.
#include "check.h"

static char order[64];

static void initialize(METHOD) {
    strcat(order, class_getName((Class)self));
    CHECK(SEND(id, self, "self") == self);
}

int main(void) {
    Class a = make_class("NSObject", "A");
    ADD_CLASS_METHOD(a, "initialize", initialize, "v@:");
    make_class("A", "B");
    Class c = make_class("B", "C"), d = make_class("A", "D"), e = make_class("A", "E");
    SEL hash = sel_registerName("hash");

    id object = class_createInstance(c, 0);
    CHECK(class_getInstanceMethod(c, hash) && class_respondsToSelector(c, hash));
    CHECK_TEXT(order, "");
    SEND(size_t, object, "hash");
    CHECK_TEXT(order, "ABC");
    SEND(size_t, c, "hash");
    SEND(size_t, a, "hash");
    SEND(size_t, d, "hash");
    CHECK_TEXT(order, "ABCD");
    CHECK(class_getMethodImplementation(e, hash));
    CHECK_TEXT(order, "ABCDE");
    objc_release(object);
}
