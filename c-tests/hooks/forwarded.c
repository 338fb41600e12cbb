// Hooks on messages that have no method, and are forwarded.
#include "trail.h"
#include <objc/objc-exception.h>

typedef struct { long a, b, c; } Triple;

static id clerk, other_clerk, odd_proxy;

static long stamp(METHOD, long number) { return note("stamp"), number + 1; }
static double stamp_double(METHOD, double number) { return number / 2; }
static Triple triple(METHOD, long number) { return (Triple){number, 2, 3}; }
static long own_stamp(METHOD, UNUSED long number) { return note("own"), 0; }
NOTING_METHOD(file)

static id target(METHOD, UNUSED SEL selector) { return clerk; }
static id itself(METHOD, UNUSED SEL selector) { return self; }

static id signature(METHOD, SEL selector) {
    if (selector == SELECTOR("refused")) objc_exception_throw(clerk);
    return SEND(id, self == odd_proxy ? other_clerk : clerk, "methodSignatureForSelector:", selector);
}

static void forward(METHOD, id invocation) {
    note("forward");
    SEND(void, invocation, "invokeWithTarget:", self == odd_proxy ? other_clerk : clerk);
}

static void double_argument(aspect_info_t *info, UNUSED void *context) {
    long number;
    CHECK(aspect_getArgument(info, 2, &number) && !aspect_getMethodClass(info));
    number *= 2;
    aspect_setArgument(info, 2, &number);
    aspect_invokeOriginal(info);
}

static Triple send_triple(id object, long number) {
    SEL selector = SELECTOR("triple:");
    IMP imp = class_getMethodImplementation_stret(object_getClass(object), selector);
    return ((Triple (*)(id, SEL, long))imp)(object, selector, number);
}

static int refusal(id object, const char *name) {
    aspect_error_t error;
    CHECK(!aspect_hookObject(object, SELECTOR(name), AFTER, do_nothing, NULL, NULL, &error));
    return error.code;
}

static void check_forwarder(Class cls, const char *forwarded) {
    id object = SEND(id, cls, "alloc"), unhooked = SEND(id, cls, "alloc");
    aspect_token_t token = hook_object(object, "stamp:", INSTEAD, double_argument, NULL);
    hook_object(object, "triple:", BEFORE, double_argument, NULL);
    CHECK_EQUAL(SEND(long, object, "stamp:", 4L), 9);
    CHECK_TRAIL(forwarded);
    CHECK_EQUAL(send_triple(object, 4).a, 8);
    CHECK_EQUAL(SEND(long, unhooked, "stamp:", 4L), 5);
    CHECK(!class_respondsToSelector(object_getClass(object), SELECTOR("stamp:")));
    CHECK(!class_getInstanceMethod(object_getClass(object), SELECTOR("stamp:")));
    *trail = 0;
    SEND(void, object, "file");
    CHECK(strstr(trail, "file"));
    CHECK_EQUAL(refusal(object, "absent"), AspectErrorDoesNotRespondToSelector);
    CHECK_EQUAL(refusal(object, "refused"), AspectErrorDoesNotRespondToSelector);
    unhook(token);
    CHECK_EQUAL(SEND(long, object, "stamp:", 4L), 5);

    // A class has no instance to ask, so its hook takes the types that the name has elsewhere.
    token = hook_class(cls, "triple:", BEFORE, double_argument, NULL);
    CHECK_EQUAL(send_triple(unhooked, 4).a, 8);
    CHECK_EQUAL(send_triple(object, 4).a, 16);
    CHECK(!aspect_hookClass(cls, SELECTOR("absent"), AFTER, do_nothing, NULL, NULL, NULL));
    CHECK(!aspect_hookClass(cls, SELECTOR("stamp:"), AFTER, do_nothing, NULL, NULL, NULL));
    unhook(token);
    objc_release(object), objc_release(unhooked);
    *trail = 0;
}

int main(void) {
    void *pool = objc_autoreleasePoolPush();
    Class clerks = make_class("NSObject", "Clerk"), others = make_class("NSObject", "OtherClerk");
    ADD_METHOD(clerks, "stamp:", stamp, "q@:q");
    ADD_METHOD(clerks, "triple:", triple, "{Triple=qqq}@:q");
    ADD_METHOD(clerks, "file", file, "v@:");
    ADD_METHOD(others, "stamp:", stamp_double, "d@:d");
    clerk = SEND(id, clerks, "new"), other_clerk = SEND(id, others, "new");

    Class front = make_class("NSObject", "Front"), proxy = make_class("NSProxy", "Proxy");
    ADD_METHOD(front, "forwardingTargetForSelector:", target, "@@::");
    ADD_METHOD(proxy, "methodSignatureForSelector:", signature, "@@::");
    ADD_METHOD(proxy, "forwardInvocation:", forward, "v@:@");
    check_forwarder(front, "stamp");
    check_forwarder(proxy, "forward stamp");
    CHECK(class_respondsToSelector(proxy, SELECTOR("aspect_hookSelector:withOptions:usingBlock:error:")));

    // One class's objects are hooked with one signature at a time.
    id object = SEND(id, proxy, "alloc");
    odd_proxy = SEND(id, proxy, "alloc");
    aspect_token_t token = hook_object(object, "stamp:", BEFORE, note_label, "hook");
    CHECK_EQUAL(refusal(odd_proxy, "stamp:"), AspectErrorUnsupportedSignature);
    unhook(token);
    token = hook_object(odd_proxy, "stamp:", BEFORE, note_label, "hook");
    CHECK(SEND(double, odd_proxy, "stamp:", 5.0) == 2.5);
    CHECK_TRAIL("hook forward");
    unhook(token);

    // A method that comes later takes the place of the forwarding.
    hook_object(object, "stamp:", BEFORE, note_label, "hook");
    ADD_METHOD(proxy, "stamp:", own_stamp, "q@:q");
    SEND(long, object, "stamp:", 1L);
    CHECK_TRAIL("hook own");

    Class loops = make_class("NSObject", "Loop");
    ADD_METHOD(loops, "forwardingTargetForSelector:", itself, "@@::");
    id loop = SEND(id, loops, "new");
    CHECK_EQUAL(refusal(loop, "file"), AspectErrorDoesNotRespondToSelector);
    objc_autoreleasePoolPop(pool);
    objc_release(loop), objc_release(object), objc_release(odd_proxy);
    objc_release(clerk), objc_release(other_clerk);
}
