// An invocation is filled in, sent in each of its ways, changed, and sent again.
#include "hooks/literal.h"
#include "hooks/trail.h"

static signed char base_body(METHOD, int value) { return value + 1; }
static signed char derived_body(METHOD, int value) { return value + 2; }
static signed char unattached(METHOD, int value) { return -value; }
static double scale(Literal *block, double value) { return value * *(int *)block->captured; }

static int result_of(id invocation) {
    signed char bytes[2] = {99, 99};
    SEND(void, invocation, "getReturnValue:", &bytes[0]);
    CHECK_EQUAL(bytes[1], 99);
    return bytes[0];
}

int main(void) {
    Class base = make_class("NSObject", "Base"), derived = make_class("Base", "Derived");
    ADD_METHOD(base, "m:", base_body, "c@:i");
    ADD_METHOD(derived, "m:", derived_body, "c@:i");
    id b = SEND(id, base, "new"), d = SEND(id, derived, "new");
    id signature = SEND(id, b, "methodSignatureForSelector:", SELECTOR("m:"));

    void *pool = objc_autoreleasePoolPush();
    id it = SEND(id, objc_getClass("NSInvocation"), "invocationWithMethodSignature:", signature);
    CHECK(SEND(id, it, "methodSignature") == signature);
    CHECK(objrt_invocationGetSignature(it) == signature);
    CHECK(!SEND(id, it, "target") && !SEND(SEL, it, "selector") && !result_of(it));

    int value = 10;
    SEND(void, it, "setTarget:", b);
    SEND(void, it, "setSelector:", SELECTOR("m:"));
    SEND(void, it, "setArgument:atIndex:", &value, 2L);
    CHECK(objrt_invocationGetTarget(it) == b && objrt_invocationGetSelector(it) == SELECTOR("m:"));
    SEND(void, it, "invoke");
    CHECK_EQUAL(result_of(it), 11);
    SEND(void, it, "invokeWithTarget:", d);
    CHECK(result_of(it) == 12 && SEND(id, it, "target") == d);
    SEND(void, it, "invokeUsingIMP:", (IMP)unattached);
    CHECK_EQUAL(result_of(it), -10);
    CHECK(objrt_invocationInvokeSuper(it, base));
    CHECK_EQUAL(result_of(it), 11);

    CHECK(objrt_invocationSetArgument(it, 2, &(int){20}) && objrt_invocationSetArgument(it, 0, &b));
    SEND(void, it, "getArgument:atIndex:", &value, 2L);
    CHECK_EQUAL(value, 20);
    hook_class(base, "m:", BEFORE, note_label, "hook");
    CHECK(objrt_invocationInvoke(it) && result_of(it) == 21);
    CHECK_TRAIL("hook");
    SEND(void, it, "setReturnValue:", &(signed char){-5});
    CHECK_EQUAL(result_of(it), -5);
    objc_autoreleasePoolPop(pool);

    double result;
    id block = BLOCK(scale, "d@?d", &value);
    id call = objrt_invocationCreate(objrt_signatureOfBlock(block));
    CHECK(objrt_invocationSetArgument(call, 1, &(double){1.5}));
    CHECK(objrt_invocationInvokeWithTarget(call, block));
    CHECK(objrt_invocationGetReturnValue(call, &result) && result == 30);
    objc_release(call);
    objc_release(b);
    objc_release(d);
}
