// Sends one message, for the installed tracer to report.
#include <objc/message.h>
#include <objc/runtime.h>

static void ring(void) {}

int main(void) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Bell", 0);
    class_addMethod(cls, sel_registerName("ring"), ring, "v@:");
    objc_registerClassPair(cls);
    ((void (*)(id, SEL))objc_msgSend)(class_createInstance(cls, 0), sel_registerName("ring"));
    return 0;
}
