// The class Adder, and a loop that calls Python from C.
#include <objc/runtime.h>

#define METHOD __attribute__((unused)) id self, __attribute__((unused)) SEL _cmd

static long answer(METHOD) { return 42; }
static long add(METHOD, long a, long b) { return a + b; }
static double half(METHOD, double x) { return x / 2; }
static id same(METHOD, id object) { return object; }

void call_repeatedly(long (*function)(id, SEL, long, long), id receiver, long count) {
    SEL selector = sel_registerName("add:to:");
    while (count--) function(receiver, selector, 1, 2);
}

__attribute__((constructor)) static void define(void) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Adder", 0);
    class_addMethod(cls, sel_registerName("answer"), (IMP)answer, "q@:");
    class_addMethod(cls, sel_registerName("add:to:"), (IMP)add, "q@:qq");
    class_addMethod(cls, sel_registerName("half:"), (IMP)half, "d@:d");
    class_addMethod(cls, sel_registerName("same:"), (IMP)same, "@@:@");
    objc_registerClassPair(cls);
}
