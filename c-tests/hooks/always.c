// AspectOptionAlways, with objrt_try as the catcher.
#include "trail.h"
#include <objc/objc-exception.h>
#include <pthread.h>

enum { ALWAYS = AspectOptionAlways };

static id first, second;

NOTING_METHOD(body)
static long fail(METHOD) { objc_exception_throw(first); }
static void quit(METHOD) { pthread_exit(NULL); }

static void note_exception(aspect_info_t *info, UNUSED void *context) {
    id thrown = aspect_getException(info);
    note(!thrown ? "nil" : thrown == first ? "first" : "second");
}

static void check_zero_result(aspect_info_t *info, UNUSED void *context) {
    long result = -1;
    aspect_getReturnValue(info, &result);
    CHECK_EQUAL(result, 0);
    aspect_invokeOriginal(info);
}

static long fail_second_time(METHOD) {
    static int runs;
    return runs++ ? fail(self, _cmd) : 42;
}

static void retry(aspect_info_t *info, UNUSED void *context) { aspect_invokeOriginal(info), aspect_invokeOriginal(info); }
static void send_flaky(void *object) { SEND(long, object, "flaky"); }

static void throw_second(aspect_info_t *info, UNUSED void *context) {
    CHECK(aspect_getInvocation(info));
    objc_exception_throw(second);
}

static void send_body(void *object) { SEND(void, object, "body"); }
static void send_fail(void *object) { SEND(long, object, "fail"); }
static void send_unknown(void *object) { SEND(void, object, "unknown"); }
static void *send_quit(void *object) { return SEND(void, object, "quit"), object; }

#define CHECK_THROWS(send, object, wanted, trail)        \
    do {                                                 \
        id thrown = objrt_try(send, object);             \
        CHECK(thrown == wanted);                         \
        CHECK_EQUAL(SEND(long, thrown, "retainCount"), 2); \
        objc_release(thrown);                            \
        CHECK_TRAIL(trail);                              \
    } while (0)

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "body", body, "v@:");
    ADD_METHOD(cls, "fail", fail, "q@:");
    ADD_METHOD(cls, "quit", quit, "v@:");
    id object = SEND(id, cls, "new");
    first = SEND(id, cls, "new"), second = SEND(id, cls, "new");

    CHECK(!objrt_try(send_body, object));
    CHECK_TRAIL("body");
    CHECK_THROWS(send_fail, object, first, "");
    CHECK(!objrt_try(NULL, NULL));
    CHECK_ERROR("body");
    void *pool = objc_autoreleasePoolPush();
    id exception = objrt_try(send_unknown, object);
    objc_autoreleasePoolPop(pool);
    CHECK_TEXT(SEND(const char *, SEND(id, exception, "name"), "UTF8String"), "NSInvalidArgumentException");
    objc_release(exception);

    // With no exception it is an ordinary after hook.
    hook_class(cls, "body", AFTER, note_exception, NULL);
    hook_class(cls, "body", AFTER | ALWAYS, note_exception, NULL);
    CHECK_SEND(object, "body", "body nil nil");

    // It also runs when another hook throws, and never twice.
    aspect_token_t thrower = hook_class(cls, "body", BEFORE, throw_second, NULL);
    CHECK_THROWS(send_body, object, second, "second");
    unhook(thrower);
    hook_class(cls, "body", AFTER, throw_second, NULL);
    hook_class(cls, "body", AFTER | ALWAYS, note_exception, NULL);
    CHECK_THROWS(send_body, object, second, "body nil nil second");

    hook_class(cls, "fail", AFTER, note_label, "skipped");
    hook_class(cls, "fail", AFTER | ALWAYS, check_zero_result, NULL);
    hook_class(cls, "fail", AFTER | ALWAYS, note_exception, NULL);
    CHECK_THROWS(send_fail, object, first, "first");
    hook_class(cls, "fail", INSTEAD, note_label, "instead");
    hook_object(object, "fail", AFTER | ALWAYS | ONCE, note_label, "own");
    CHECK_THROWS(send_fail, object, first, "instead first own");

    // Its own exception takes the place of the one that was passing.
    hook_object(object, "fail", AFTER | ALWAYS, throw_second, NULL);
    hook_object(object, "fail", AFTER | ALWAYS, note_exception, NULL);
    CHECK_THROWS(send_fail, object, second, "instead first second");
    CHECK_EQUAL(SEND(long, first, "retainCount"), 1);

    ADD_METHOD(cls, "flaky", fail_second_time, "q@:");
    hook_class(cls, "flaky", INSTEAD, retry, NULL);
    hook_class(cls, "flaky", AFTER | ALWAYS, check_zero_result, NULL);
    CHECK_THROWS(send_flaky, object, first, "");

    pthread_t thread;
    void *result = object;
    hook_class(cls, "quit", AFTER | ALWAYS, note_exception, NULL);
    CHECK(!pthread_create(&thread, NULL, send_quit, object) && !pthread_join(thread, &result));
    CHECK(!result);
    CHECK_TRAIL("nil");

    aspect_error_t error;
    CHECK(!aspect_hookClass(cls, SELECTOR("body"), BEFORE | ALWAYS, do_nothing, NULL, NULL, &error));
    CHECK(error.code == AspectErrorInvalidArgument && strstr(error.message, "AspectOptionAlways"));
    CHECK(!aspect_hookMatching("*[* *]", INSTEAD | ALWAYS, do_nothing, NULL, NULL, NULL));
    objc_release(object), objc_release(first), objc_release(second);
}
