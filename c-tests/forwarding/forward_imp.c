// _objc_msgForward is a real IMP: looked up, installed, and replaced by objc_setForwardHandler.
#include "hooks/trail.h"

typedef struct { long a, b, c, d; } Big;
typedef struct { double x, y; } Pair;

static const char *types;
static const void *answer;

static id signature(METHOD, UNUSED SEL sel) { return objrt_signatureWithTypes(types); }
static long body(METHOD) { return 1; }
static long handler(METHOD, long value) { return -value; }
static Big big_handler(METHOD) { return (Big){.d = -1}; }

static void forward(METHOD, id invocation) {
    note(sel_getName(objrt_invocationGetSelector(invocation)));
    if (answer) CHECK(objrt_invocationSetReturnValue(invocation, answer));
}

static Big send_big(id object) {
    return ((Big(*)(id, SEL))objc_msgSend_stret)(object, SELECTOR("big"));
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "methodSignatureForSelector:", signature, "@@::");
    ADD_METHOD(cls, "forwardInvocation:", forward, "v@:@");
    ADD_METHOD(cls, "m", body, "q@:");
    id object = SEND(id, cls, "new");

    types = "q@:", answer = &(long){7};
    IMP missing = class_getMethodImplementation(cls, SELECTOR("missing"));
    CHECK(missing == _objc_msgForward);
    CHECK_EQUAL(((long (*)(id, SEL))missing)(object, SELECTOR("missing")), 7);
    CHECK_EQUAL(SEND(long, object, "m"), 1);
    CHECK(class_replaceMethod(cls, SELECTOR("m"), _objc_msgForward, types) == (IMP)body);
    CHECK_EQUAL(SEND(long, object, "m"), 7);
    CHECK_TRAIL("missing m");

    types = "{Big=qqqq}@:", answer = &(Big){1, 2, 3, 4};
    CHECK_EQUAL(send_big(object).d, 4);
    ADD_METHOD(cls, "big", _objc_msgForward_stret, types);
    CHECK_EQUAL(send_big(object).d, 4);

    // With no result set, the caller gets zeros.
    answer = NULL;
    Big big = send_big(object);
    CHECK(!big.a && !big.b && !big.c && !big.d);
    types = "@@:@";
    CHECK(!SEND(id, object, "same:", object));
    types = "{Pair=dd}@:dd";
    Pair pair = SEND(Pair, object, "x:y:", 1.0, 2.0);
    CHECK(pair.x == 0 && pair.y == 0);
    CHECK_TRAIL("big big big same: x:y:");

    objc_setForwardHandler(handler, big_handler);
    CHECK_EQUAL(SEND(long, object, "negate:", 5L), -5);
#ifdef __aarch64__
    // There, all results share one kind of send, and so the first handler.
    objc_setForwardHandler(big_handler, NULL);
#endif
    CHECK_EQUAL(send_big(object).d, -1);
    objc_setForwardHandler(NULL, NULL);
    types = "v@:";
    CHECK_SEND(object, "again", "again");
    objc_release(object);
}
