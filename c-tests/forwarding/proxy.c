// An NSProxy forwards nearly everything, even questions about its class.
#include "hooks/heap.h"
#include "hooks/trail.h"

static id real;

static long twice(METHOD, long value) { return value * 2; }
static id target(METHOD, UNUSED SEL sel) { return real; }
static id signature(METHOD, SEL sel) { return SEND(id, real, "methodSignatureForSelector:", sel); }

static void forward(METHOD, id invocation) {
    note(sel_getName(objrt_invocationGetSelector(invocation)));
    CHECK(objrt_invocationInvokeWithTarget(invocation, real));
}

int main(void) {
    Class thing = make_class("NSObject", "Thing"), cls = make_class("NSProxy", "Proxy");
    ADD_METHOD(thing, "twice:", twice, "q@:q");
    ADD_METHOD(cls, "methodSignatureForSelector:", signature, "@@::");
    ADD_METHOD(cls, "forwardInvocation:", forward, "v@:@");
    real = SEND(id, thing, "new");
    id proxy = SEND(id, cls, "alloc");

    CHECK(!class_getSuperclass(objc_getClass("NSProxy")));
    CHECK(SEND(BOOL, proxy, "isProxy") && !SEND(BOOL, real, "isProxy"));
    CHECK(SEND(Class, proxy, "class") == cls && SEND(id, proxy, "self") == proxy);
    CHECK_TRAIL("");
    CHECK_EQUAL(SEND(long, proxy, "twice:", 4L), 8);
    CHECK(SEND(BOOL, proxy, "isKindOfClass:", thing));
    CHECK(!SEND(BOOL, proxy, "isMemberOfClass:", cls));
    CHECK(SEND(BOOL, proxy, "respondsToSelector:", SELECTOR("twice:")));
    CHECK_TRAIL("twice: isKindOfClass: isMemberOfClass: respondsToSelector:");

    // With another target, no invocation is built.
    check_heap_is_counted();
    ADD_METHOD(cls, "forwardingTargetForSelector:", target, "@@::");
    CHECK_EQUAL(SEND(long, proxy, "twice:", 5L), 10);
    long allocations = heap_allocations;
    CHECK_EQUAL(SEND(long, proxy, "twice:", 6L), 12);
    CHECK_EQUAL(heap_allocations, allocations);
    CHECK_TRAIL("");
    objc_release(proxy);
    objc_release(real);
}
