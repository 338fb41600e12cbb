// Each relative of objc_msgSend carries its arguments and its result, cold and warm.
#include "check.h"
#include <complex.h>
#include <objc/encoding.h>

typedef struct { long a, b, c, d; } Big;

static long add(METHOD, long x) { return sel_isEqual(_cmd, sel_getUid("add:")) ? x + 1 : -1; }
static Big big(METHOD, long x) { return (Big){x, (long)self, 3, 4}; }
static long double quarter(METHOD, long double x) { return x / 4; }
static long double complex pair(METHOD) { return 1.5L + 2.5L * I; }

int main(void) {
    CHECK(!objrt_returnsInMemory("{a=dd}") && !objrt_returnsInMemory("{a=qq}"));
    CHECK(objrt_returnsInMemory("{Big=qqqq}"));

    Class base = make_class("NSObject", "Base"), derived = make_class("Base", "Derived");
    ADD_METHOD(base, "add:", add, "q@:q");
    ADD_METHOD(base, "big:", big, "{Big=qqqq}@:q");
    ADD_METHOD(derived, "add:", abort, "q@:q");
    ADD_METHOD(derived, "big:", abort, "{Big=qqqq}@:q");
    ADD_METHOD(base, "quarter:", quarter, "D@:D");
    ADD_METHOD(base, "pair", pair, "jD@:");
    id plain = class_createInstance(base, 0), object = class_createInstance(derived, 0);
    SEL add_sel = sel_getUid("add:"), big_sel = sel_getUid("big:");
    struct objc_super up = {object, base};

    for (int round = 0; round < 2; round++) {
        CHECK_EQUAL(((long (*)(void *, SEL, long))objc_msgSendSuper)(&up, add_sel, 4), 5);
        Big got = ((Big(*)(void *, SEL, long))objc_msgSendSuper_stret)(&up, big_sel, 7);
        CHECK(got.a == 7 && got.b == (long)object && got.d == 4);
        got = ((Big(*)(id, SEL, long))objc_msgSend_stret)(plain, big_sel, 8);
        CHECK(got.a == 8 && got.b == (long)plain && got.d == 4);

        Method method = class_getInstanceMethod(base, add_sel);
        CHECK_EQUAL(((long (*)(id, Method, long))method_invoke)(object, method, 9), 10);
        CHECK_EQUAL(((long (*)(id, Method, long))method_invoke)(nil, method, 9), 10);
        method = class_getInstanceMethod(base, big_sel);
        got = ((Big(*)(id, Method, long))method_invoke_stret)(object, method, 6);
        CHECK(got.a == 6 && got.b == (long)object && got.d == 4);
        got = ((Big(*)(id, Method, long))method_invoke_stret)(nil, method, 7);
        CHECK(got.a == 7 && got.b == 0 && got.d == 4);

        long double (*fpret)(id, SEL, long double) = (void *)objc_msgSend_fpret;
        CHECK(fpret(object, sel_getUid("quarter:"), 3) == 0.75L);
        long double complex (*fp2ret)(id, SEL) = (void *)objc_msgSend_fp2ret;
        CHECK(fp2ret(object, sel_getUid("pair")) == 1.5L + 2.5L * I);
    }
    objc_release(plain);
    objc_release(object);
}
