// The forwarding IMPs that the runtime gives are those that the program names, also where the
// program is not PIE, and so has addresses of its own for them.
#include "check.h"

typedef struct { long a, b, c, d; } Big;

static id helper;

static Big big(METHOD, long x) { return (Big){x, 2, 3, 4}; }
static double half(METHOD, double x) { return x / 2; }
static id target(METHOD, UNUSED SEL missing) { return helper; }

int main(void) {
    Class front = make_class("NSObject", "Front"), back = make_class("NSObject", "Back");
    ADD_METHOD(front, "forwardingTargetForSelector:", target, "@@::");
    ADD_METHOD(back, "big:", big, "{Big=qqqq}@:q");
    ADD_METHOD(back, "half:", half, "d@:d");
    id object = class_createInstance(front, 0);
    helper = class_createInstance(back, 0);

    // The second time, the misses are in the cache.
    for (int round = 0; round < 2; round++) {
        SEL absent = sel_registerName("half:"), large = sel_registerName("big:");
        CHECK(class_getMethodImplementation(front, absent) == _objc_msgForward);
        CHECK(class_getMethodImplementation_stret(front, large) == _objc_msgForward_stret);
        CHECK(SEND(IMP, object, "methodForSelector:", absent) == _objc_msgForward);
        CHECK(SEND(IMP, front, "instanceMethodForSelector:", absent) == _objc_msgForward);
        CHECK(objc_msg_lookup(object, absent) == _objc_msgForward);
        CHECK(SEND(double, object, "half:", 5.0) == 2.5);
        Big got = ((Big(*)(id, SEL, long))_objc_msgForward_stret)(object, large, 9);
        CHECK(got.a == 9 && got.d == 4);
    }
}
