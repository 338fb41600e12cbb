// A proxy that logs every message, whatever its types, and passes it on to the real object.
#include <objc/invocation.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <stdio.h>

#define METHOD __attribute__((unused)) id self, __attribute__((unused)) SEL _cmd

typedef struct { double width, height; } Size;

static int logged;

static double area(METHOD, Size size) { return size.width * size.height; }
static int scale(METHOD, int length, int factor) { return length * factor; }

static id *real_object(id proxy) { return object_getIndexedIvars(proxy); }

static id signature_for(METHOD, SEL sel) {
    return ((id(*)(id, SEL, SEL))objc_msgSend)(*real_object(self), _cmd, sel);
}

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
    SEL area_of = sel_registerName("areaOf:"), scale_by = sel_registerName("scale:by:");
    Class geometry = objc_allocateClassPair(objc_getClass("NSObject"), "Geometry", 0);
    class_addMethod(geometry, area_of, (IMP)area, "d@:{Size=dd}");
    class_addMethod(geometry, scale_by, (IMP)scale, "i@:ii");
    objc_registerClassPair(geometry);

    Class logger = objc_allocateClassPair(objc_getClass("NSProxy"), "LoggingProxy", 0);
    class_addMethod(logger, sel_registerName("methodSignatureForSelector:"), (IMP)signature_for,
                    "@@::");
    class_addMethod(logger, sel_registerName("forwardInvocation:"), (IMP)log_and_forward, "v@:@");
    objc_registerClassPair(logger);

    id proxy = class_createInstance(logger, sizeof(id));
    *real_object(proxy) = class_createInstance(geometry, 0);
    double square = ((double (*)(id, SEL, Size))objc_msgSend)(proxy, area_of, (Size){2, 3.5});
    int length = ((int (*)(id, SEL, int, int))objc_msgSend)(proxy, scale_by, 6, 7);

    objc_release(*real_object(proxy));
    objc_release(proxy);
    return square == 7 && length == 42 && logged == 2 ? 0 : 1;
}
