// AspectOptionNoReentry keeps a handler's own messages from running it.
#include "trail.h"
#include <objc/objc-exception.h>
#include <pthread.h>

enum { NO_REENTRY = AspectOptionNoReentry };

NOTING_METHOD(body)

static void count_down(METHOD, long count) {
    note("count");
    if (count) SEND(void, self, "countDown:", count - 1);
}

static void send_m(void *object) { SEND(void, object, "m"); }

static void resend(aspect_info_t *info, void *label) {
    note(label);
    send_m(aspect_getInstance(info));
    aspect_invokeOriginal(info);
}

static void around_count(aspect_info_t *info, UNUSED void *context) {
    note("hook");
    aspect_invokeOriginal(info);
    SEND(void, aspect_getInstance(info), "countDown:", 0L);
}

static void *send_on_thread(void *object) { return send_m(object), NULL; }

static void start_thread_once(aspect_info_t *info, void *has_started) {
    pthread_t thread;
    note("hook");
    if ((*(int *)has_started)++) return;
    CHECK(!pthread_create(&thread, NULL, send_on_thread, aspect_getInstance(info)));
    CHECK(!pthread_join(thread, NULL));
}

static void throw_receiver(aspect_info_t *info, UNUSED void *context) {
    objc_exception_throw(aspect_getInstance(info));
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "m", body, "v@:");
    ADD_METHOD(cls, "countDown:", count_down, "v@:q");
    id object = SEND(id, cls, "new");

    // Each hook keeps out only itself.
    aspect_token_t a = hook_class(cls, "m", BEFORE | NO_REENTRY, resend, "a");
    CHECK_SEND(object, "m", "a body body");
    aspect_token_t b = hook_object(object, "m", INSTEAD | NO_REENTRY, resend, "b");
    CHECK_SEND(object, "m", "a b body body b a body body body");
    unhook(a), unhook(b);

    // The method's messages are not the handler's, but those after it are.
    hook_class(cls, "countDown:", INSTEAD | NO_REENTRY, around_count, NULL);
    SEND(void, object, "countDown:", 1L);
    CHECK_TRAIL("hook count hook count count count");

    int has_started = 0;
    a = hook_class(cls, "m", BEFORE | NO_REENTRY, start_thread_once, &has_started);
    CHECK_SEND(object, "m", "hook hook body body");
    unhook(a);

    hook_class(cls, "m", AFTER | NO_REENTRY, throw_receiver, NULL);
    for (int round = 0; round < 2; round++) {
        CHECK(objrt_try(send_m, object) == object);
        objc_release(object);
    }
    objc_release(object);
}
