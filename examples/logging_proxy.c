// A proxy that logs every message, whatever its types, and passes it on to the real object.
#include <objc/invocation.h>
#include <objc/objc-arc.h>
#include <objc/typed.h>
#include <stdio.h>

#define METHOD __attribute__((unused)) id self, __attribute__((unused)) SEL _cmd

typedef struct { double width, height; } Size;
OBJRT_STRUCT(Size, width, height);

static int logged;

static double area(METHOD, Size size) { return size.width * size.height; }
static int scale(METHOD, int length, int factor) { return length * factor; }

static id *real_object(id proxy) { return object_getIndexedIvars(proxy); }

static id signature_for(METHOD, SEL sel) { return OBJRT_SEND(id, *real_object(self), _cmd, sel); }

static void print_value(const char *type, const void *value) {
    if (*type == 'i') printf(" %d", *(const int *)value);
    else if (*type == 'd') printf(" %g", *(const double *)value);
    else printf(" <%s>", type);
}

static void log_and_forward(METHOD, id invocation) {
    id signature = objrt_invocationGetSignature(invocation);
    // No argument is larger than all of them together.
    _Alignas(16) char argument[objrt_signatureGetFrameLength(signature)];
    _Alignas(16) char result[objrt_signatureGetReturnLength(signature) + 1];

    printf("%s", sel_getName(objrt_invocationGetSelector(invocation)));
    for (unsigned i = 2; i < objrt_signatureGetArgumentCount(signature); i++) {
        objrt_invocationGetArgument(invocation, i, argument);
        print_value(objrt_signatureGetArgumentType(signature, i), argument);
    }
    objrt_invocationInvokeWithTarget(invocation, *real_object(self));
    objrt_invocationGetReturnValue(invocation, result);
    printf(" ->");
    print_value(objrt_signatureGetReturnType(signature), result);
    putchar('\n');
    logged++;
}

int main(void) {
    Class geometry = objc_allocateClassPair(objc_getClass("NSObject"), "Geometry", 0);
    OBJRT_ADD_METHOD(geometry, "areaOf:", area, double, Size);
    OBJRT_ADD_METHOD(geometry, "scale:by:", scale, int, int, int);
    objc_registerClassPair(geometry);

    Class logger = objc_allocateClassPair(objc_getClass("NSProxy"), "LoggingProxy", 0);
    OBJRT_ADD_METHOD(logger, "methodSignatureForSelector:", signature_for, id, SEL);
    OBJRT_ADD_METHOD(logger, "forwardInvocation:", log_and_forward, void, id);
    objc_registerClassPair(logger);

    id proxy = class_createInstance(logger, sizeof(id));
    *real_object(proxy) = class_createInstance(geometry, 0);
    double square = OBJRT_SEND(double, proxy, "areaOf:", ((Size){2, 3.5}));
    int length = OBJRT_SEND(int, proxy, "scale:by:", 6, 7);

    objc_release(*real_object(proxy));
    objc_release(proxy);
    return square == 7 && length == 42 && logged == 2 ? 0 : 1;
}
