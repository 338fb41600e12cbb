// Adding, replacing and exchanging methods takes effect at once, in subclasses too.
#include "check.h"

static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }
static long three(METHOD) { return 3; }

// `above` and `below` are two instances, or two classes.
static void change_methods(id above, id below) {
    Class base = object_getClass(above), derived = object_getClass(below);
    SEL a = sel_registerName("a"), b = sel_registerName("b");
    CHECK(!class_respondsToSelector(derived, a) && !class_getInstanceMethod(derived, a));
    CHECK(class_addMethod(base, a, (IMP)one, "q@:") && class_addMethod(base, b, (IMP)two, "q@:"));
    CHECK(class_respondsToSelector(derived, a) && class_respondsToMethod(derived, a));
    CHECK(!class_addMethod(base, a, (IMP)three, "q@:"));
    CHECK_ERROR("[Base a]");
    CHECK(SEND(long, above, "a") == 1 && SEND(long, below, "a") == 1);
    CHECK_EQUAL(SEND(long, below, "b"), 2);

    Method first = class_getInstanceMethod(base, a), second = class_getInstanceMethod(base, b);
    CHECK(class_getInstanceMethod(derived, a) == first);
    method_exchangeImplementations(first, second);
    method_exchangeImplementations(first, first);
    CHECK(SEND(long, above, "a") == 2 && SEND(long, below, "a") == 2);
    CHECK_EQUAL(SEND(long, below, "b"), 1);
    CHECK(method_setImplementation(first, (IMP)three) == (IMP)two);
    CHECK(SEND(long, above, "a") == 3 && SEND(long, below, "a") == 3);

    // The method is only inherited, so it is added, and the superclass is untouched.
    CHECK(!class_replaceMethod(derived, a, (IMP)one, "q@:"));
    CHECK(SEND(long, above, "a") == 3 && SEND(long, below, "a") == 1);
    CHECK(class_replaceMethod(derived, a, (IMP)two, "ignored") == (IMP)one);
    CHECK_TEXT(method_getTypeEncoding(class_getInstanceMethod(derived, a)), "q@:");
    CHECK(class_getMethodImplementation(derived, a) == (IMP)two);
    CHECK(class_getMethodImplementation_stret(derived, a) == (IMP)two);
    CHECK(class_lookupMethod(base, a) == (IMP)three);

    CHECK(!method_setImplementation(first, NULL) && method_getImplementation(first) == (IMP)three);
    _objc_flush_caches(base);
    CHECK_EQUAL(SEND(long, below, "a"), 2);
    _objc_flush_caches(Nil);
    CHECK_EQUAL(SEND(long, below, "b"), 1);
}

int main(void) {
    Class base = make_class("NSObject", "Base"), derived = make_class("Base", "Derived");
    id above = class_createInstance(base, 0), below = class_createInstance(derived, 0);
    change_methods(above, below);
    CHECK(!class_getClassMethod(derived, sel_registerName("a")));
    change_methods((id)base, (id)derived);
    Method method = class_getClassMethod(derived, sel_registerName("a"));
    CHECK(method && method != class_getInstanceMethod(derived, sel_registerName("a")));
    CHECK(method == class_getClassMethod(object_getClass((id)derived), sel_registerName("a")));

    // A root class's instance methods are its class methods too.
    CHECK(!class_getClassMethod(derived, sel_registerName("everywhere")));
    ADD_METHOD(objc_getClass("NSObject"), "everywhere", three, "q@:");
    CHECK_EQUAL(SEND(long, derived, "everywhere"), 3);
    objc_release(above);
    objc_release(below);
}
