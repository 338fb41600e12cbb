// The call's NSInvocation is a view of the call, and can be kept to run the method alone later.
#include "trail.h"

static id kept;

static long measure(METHOD, const char *text, long extra) {
    note(text);
    return strlen(text) + extra;
}

static void through_invocation(aspect_info_t *info, UNUSED void *context) {
    id invocation = aspect_getInvocation(info);
    long value;
    CHECK(invocation == aspect_getInvocation(info));
    CHECK(objrt_invocationGetTarget(invocation) == aspect_getInstance(info));
    CHECK(objrt_invocationGetSelector(invocation) == aspect_getSelector(info));

    CHECK(aspect_setArgument(info, 3, &(long){10}));
    CHECK(objrt_invocationGetArgument(invocation, 3, &value) && value == 10);
    CHECK(objrt_invocationSetArgument(invocation, 3, &(long){20}));
    CHECK(aspect_getArgument(info, 3, &value) && value == 20);

    SEND(void, invocation, "invoke");
    CHECK(objrt_invocationGetReturnValue(invocation, &value) && value == 23);
    CHECK(objrt_invocationSetReturnValue(invocation, &(long){-value}));
}

static void invoke_in_vain(aspect_info_t *info, UNUSED void *context) {
    SEND(void, aspect_getInvocation(info), "invoke");
}

static void postpone(aspect_info_t *info, UNUSED void *context) {
    kept = objc_retain(aspect_getInvocation(info));
    objrt_invocationRetainArguments(kept);
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "measure:plus:", measure, "q@:*q");
    id object = SEND(id, cls, "new"), weak = nil;
    char buffer[] = "abc", *text = buffer;
    objc_storeWeak(&weak, object);

    hook_class(cls, "measure:plus:", BEFORE, invoke_in_vain, NULL);
    hook_class(cls, "measure:plus:", AFTER, invoke_in_vain, NULL);
    hook_class(cls, "measure:plus:", INSTEAD | ONCE, through_invocation, NULL);
    hook_object(object, "measure:plus:", INSTEAD, note_label, "inner");
    CHECK_EQUAL(SEND(long, object, "measure:plus:", text, 1L), -23);
    CHECK_TRAIL("inner abc");

    void *pool = objc_autoreleasePoolPush();
    hook_class(cls, "measure:plus:", INSTEAD, postpone, NULL);
    CHECK_EQUAL(SEND(long, object, "measure:plus:", text, 1L), 0);
    objc_autoreleasePoolPop(pool);
    CHECK_TRAIL("");
    buffer[0] = 0;
    objc_release(object);

    long result;
    CHECK(objrt_invocationInvoke(kept) && objrt_invocationInvoke(kept));
    CHECK_TRAIL("abc abc");
    CHECK(objrt_invocationGetReturnValue(kept, &result) && result == 4);
    objc_release(kept);
    CHECK(!objc_loadWeakRetained(&weak));
}
