// An invocation goes through libffi if it has a struct of over 16 bytes, and otherwise does not.
#include "check.h"
#include <objc/invocation.h>

typedef struct { long a, b; } Pair;
typedef struct { double x, y, width, height; } Rect;

static void *caller;

static void take_pair(METHOD, UNUSED Pair pair) { caller = __builtin_return_address(0); }
static void take_rect(METHOD, UNUSED Rect rect) { caller = __builtin_return_address(0); }
static Rect give_rect(METHOD) { return caller = __builtin_return_address(0), (Rect){0}; }

static bool uses_libffi(Class cls, const char *name, IMP imp, const char *types) {
    SEL sel = sel_registerName(name);
    CHECK(class_addMethod(cls, sel, imp, types));
    id call = objrt_invocationCreate(objrt_signatureWithTypes(types)), object = class_createInstance(cls, 0);
    objrt_invocationSetTarget(call, object);
    objrt_invocationSetSelector(call, sel);
    CHECK(objrt_invocationInvokeWithLibffi(call));
    void *in_libffi = caller;
    CHECK(objrt_invocationInvoke(call));
    objc_release(call), objc_release(object);
    return caller == in_libffi;
}

int main(void) {
    Class cls = make_class("NSObject", "Shape");
    CHECK(!uses_libffi(cls, "pair:", (IMP)take_pair, "v@:{Pair=qq}"));
    CHECK(uses_libffi(cls, "rect:", (IMP)take_rect, "v@:{Rect=dddd}"));
    CHECK(uses_libffi(cls, "rect", (IMP)give_rect, "{Rect=dddd}@:"));
}
