// The resolver, another target, an invocation, doesNotRecognizeSelector:, in that order; for
// instances and classes, plain sends and super sends.
#include "hooks/trail.h"

enum { RESOLVER, TARGET, INVOCATION, NOBODY };

static int taker;
static id stand_in;

static double halve(METHOD, double value) {
    note(self == stand_in ? "stand-in" : "method");
    return value / 2;
}

static BOOL resolve(METHOD, SEL sel) {
    if (strncmp(sel_getName(sel), "half", 4)) return NO;
    if (!*trail) note("resolve");
    Class cls = _cmd == SELECTOR("resolveClassMethod:") ? object_getClass(self) : (Class)self;
    return taker == RESOLVER && class_addMethod(cls, sel, (IMP)halve, "d@:d");
}

// Answering `self` is the same as answering nil.
static id target(METHOD, SEL sel) {
    note("target");
    class_addMethod(object_getClass(stand_in), sel, (IMP)halve, "d@:d");
    return taker == TARGET ? stand_in : taker == INVOCATION ? self : nil;
}

static id signature(METHOD, UNUSED SEL sel) {
    note("signature");
    return taker == INVOCATION ? objrt_signatureWithTypes("d@:d") : nil;
}

static void forward(METHOD, id invocation) {
    note("invocation");
    CHECK(SEND(id, invocation, "target") == self);
    SEND(void, invocation, "invokeWithTarget:", stand_in);
}

static void give_up(METHOD, SEL sel) { note(strncmp(sel_getName(sel), "half", 4) ? "?" : "none"); }

int main(void) {
    Class base = make_class("NSObject", "Base"), derived = make_class("Base", "Derived");
    ADD_CLASS_METHOD(base, "resolveInstanceMethod:", resolve, "c@::");
    ADD_CLASS_METHOD(base, "resolveClassMethod:", resolve, "c@::");
    Class sides[] = {base, object_getClass((id)base)};
    for (int side = 0; side < 2; side++) {
        ADD_METHOD(sides[side], "forwardingTargetForSelector:", target, "@@::");
        ADD_METHOD(sides[side], "methodSignatureForSelector:", signature, "@@::");
        ADD_METHOD(sides[side], "forwardInvocation:", forward, "v@:@");
        ADD_METHOD(sides[side], "doesNotRecognizeSelector:", give_up, "v@::");
    }
    stand_in = SEND(id, make_class("NSObject", "StandIn"), "new");
    id receivers[] = {SEND(id, derived, "new"), (id)derived};
    const char *trails[] = {"resolve method", "resolve target stand-in",
                            "resolve target signature invocation stand-in",
                            "resolve target signature none"};

    for (int run = 0; run < 16; run++) {
        char name[16];
        snprintf(name, sizeof name, "half%d:", run);
        taker = run % 4;
        int side = run / 4 % 2;
        struct objc_super above = {receivers[side], sides[side]};
        double (*send_above)(struct objc_super *, SEL, double) = (void *)objc_msgSendSuper;
        double result = run < 8 ? SEND(double, receivers[side], name, 3.0)
                                : send_above(&above, SELECTOR(name), 3.0);
        CHECK(result == (taker == NOBODY ? 0 : 1.5));
        CHECK_TRAIL(trails[taker]);
    }
    objc_release(receivers[0]);
    objc_release(stand_in);
}
