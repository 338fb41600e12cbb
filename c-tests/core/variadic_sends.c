// Every argument of a variadic method arrives, though +initialize and a resolver run on the way.
#include "check.h"
#include <stdarg.h>

static char text[200];

static void format(METHOD, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    vsnprintf(text, sizeof text, pattern, arguments);
    va_end(arguments);
}

static void use_registers(METHOD) {
    snprintf(text, sizeof text, "%g %g %g %g %g %g %g %g", .1, .2, .3, .4, .5, .6, .7, .8);
}

static BOOL resolve(METHOD, SEL sel) {
    use_registers(self, _cmd);
    return class_addMethod((Class)self, sel, (IMP)format, "v@:*");
}

int main(void) {
    Class cls = make_class(NULL, "Printer");
    ADD_CLASS_METHOD(cls, "initialize", use_registers, "v@:");
    ADD_CLASS_METHOD(cls, "resolveInstanceMethod:", resolve, "c@::");
    id printer = class_createInstance(cls, 0);
    // Enough selectors that some collide in the cache.
    for (int i = 0; i < 200; i++) {
        char name[16];
        snprintf(name, sizeof name, "format%d:", i * i % 61);
        ((void (*)(id, SEL, const char *, ...))objc_msgSend)(
            printer, sel_registerName(name), "%d %d %d %d %d %d %d %g %g %g %g %g %g %g %g %g %s",
            1, 2, 3, 4, 5, 6, 7, 1., 2., 3., 4., 5., 6., 7., 8., 9., "end");
        CHECK_TEXT(text, "1 2 3 4 5 6 7 1 2 3 4 5 6 7 8 9 end");
        text[0] = 0;
    }
    object_dispose(printer);
}
