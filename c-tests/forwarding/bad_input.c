// Misusing an invocation gives a reason, and leaves the invocation as it was.
#include "hooks/trail.h"

static id it;

static long body(METHOD, long value) {
    note("body");
    return value;
}

static void check_unchanged(id target, SEL sel) {
    long value, result;
    CHECK(objrt_invocationGetTarget(it) == target && objrt_invocationGetSelector(it) == sel);
    CHECK(objrt_invocationGetArgument(it, 2, &value) && value == 5);
    CHECK(objrt_invocationGetReturnValue(it, &result) && result == 6);
    CHECK_TRAIL("");
}

// Makes sure that the reason is a fresh one.
#define REFUSED(call, part)              \
    do {                                 \
        objrt_signatureWithTypes("{");   \
        call;                            \
        CHECK_ERROR(part);               \
    } while (0)

int main(void) {
    Class cls = make_class("NSObject", "Thing"), invocations = objc_getClass("NSInvocation");
    ADD_METHOD(cls, "m:", body, "q@:q");
    id object = SEND(id, cls, "new");
    SEL m = SELECTOR("m:");
    long word = 77;

    REFUSED(CHECK(!objrt_invocationCreate(nil)), "signature");
    REFUSED(CHECK(!objrt_invocationCreate(object)), "not a method signature");
    REFUSED(CHECK(!SEND(id, invocations, "invocationWithMethodSignature:", (id)nil)), "nil");
    REFUSED(CHECK(!objrt_invocationInvoke(nil)), "invocation");
    REFUSED(CHECK(!objrt_invocationInvoke(object)), "not an invocation");
    id bare = SEND(id, invocations, "new");
    REFUSED(SEND(void, bare, "invoke"), "with a signature");
    objc_release(bare);

    it = objrt_invocationCreate(objrt_signatureWithTypes("q@:q"));
    CHECK(objrt_invocationSetArgument(it, 2, &(long){5}));
    CHECK(objrt_invocationSetReturnValue(it, &(long){6}));
    REFUSED(CHECK(!objrt_invocationGetArgument(it, 3, &word)), "index 3");
    REFUSED(CHECK(!objrt_invocationSetArgument(it, ~0u, &word)), "index");
    REFUSED(SEND(void, it, "getArgument:atIndex:", &word, 3L), "index 3");
    REFUSED(SEND(void, it, "setArgument:atIndex:", &word, -2L), "index");
    REFUSED(CHECK(!objrt_invocationSetArgument(it, 2, NULL)), "NULL");
    REFUSED(CHECK(!objrt_invocationGetReturnValue(it, NULL)), "NULL");
    REFUSED(CHECK(!objrt_invocationInvokeUsingIMP(it, NULL)), "IMP");
    REFUSED(CHECK(!objrt_invocationInvokeWithTarget(it, object)), "no selector");
    REFUSED(SEND(void, it, "invokeWithTarget:", object), "no selector");
    CHECK_EQUAL(word, 77);
    check_unchanged(nil, NULL);

    CHECK(objrt_invocationSetSelector(it, m));
    REFUSED(CHECK(!objrt_invocationInvoke(it)), "no target");
    REFUSED(SEND(void, it, "invoke"), "no target");
    check_unchanged(nil, m);

    CHECK(objrt_invocationSetTarget(it, object));
    REFUSED(CHECK(!objrt_invocationInvokeWithTarget(it, nil)), "no target");
    REFUSED(CHECK(!objrt_invocationInvokeSuper(it, Nil)), "superclass");
    REFUSED(CHECK(!objrt_invocationInvokeSuper(it, invocations)), "does not inherit");
    check_unchanged(object, m);
    objc_release(it);

    it = objrt_invocationCreate(objrt_signatureWithTypes("vd"));
    REFUSED(CHECK(!objrt_invocationSetTarget(it, object)), "no target");
    REFUSED(CHECK(!objrt_invocationSetSelector(it, m)), "no selector");
    REFUSED(CHECK(!objrt_invocationInvoke(it)), "no target");
    objc_release(it);
    objc_release(object);
}
