// pthread_exit and cancellation, from the method or any handler, run the cleanup handlers of the
// hooked call's callers and end the call. Without -fexceptions, glibc finds those handlers by
// comparing stack pointers.
#include "arrangements.h"
#include "clobber.h"
#include <pthread.h>
#include <unistd.h>

static id object;
static SEL outer, inner;
static void (*leave)(void);
// The method, or the hook of this letter.
static char leaver;
static long cleanups, runs_at_cleanup;

static void by_exit(void) { pthread_exit(&cleanups); }

static void by_cancellation(void) {
    pthread_cancel(pthread_self());
    for (;;) pause();
}

static void clean_up(void *order) {
    CHECK_EQUAL(cleanups++, (long)order);
    if (cleanups == 2) runs_at_cleanup = take_runs();
}

static void leave_if(char step) {
    pthread_cleanup_push(clean_up, (void *)0);
    if (step == leaver) leaver = 0, clobber_registers(), leave();
    pthread_cleanup_pop(0);
}

static void run_inner(METHOD) { leave_if('m'); }
static void run_outer(METHOD) { CALL(void, self, inner); }

static void handler(aspect_info_t *info, void *letter) {
    if (*(char *)letter == 'f') watch(info, letter);
    leave_if(*(char *)letter);
    aspect_invokeOriginal(info);
}

static void *send_message(void *sel) {
    pthread_cleanup_push(clean_up, (void *)1);
    CALL(void, object, (SEL)sel);
    pthread_cleanup_pop(0);
    FAIL("the thread went on");
}

static void check_leaving(char step, SEL sel, long finally_hooks) {
    for (int is_exit = 0; is_exit < 2; is_exit++) {
        leave = is_exit ? by_exit : by_cancellation;
        leaver = step, cleanups = 0;
        pthread_t thread;
        void *result;
        CHECK(!pthread_create(&thread, NULL, send_message, (void *)sel));
        CHECK(!pthread_join(thread, &result));
        CHECK(result == (is_exit ? &cleanups : PTHREAD_CANCELED));
        CHECK_EQUAL(cleanups, 2);
        CHECK_EQUAL(runs_at_cleanup + take_runs(), finally_hooks);
#ifdef __EXCEPTIONS
        // Otherwise glibc jumps to the caller's cleanup first, since the method had its stack pointer.
        CHECK_EQUAL(runs_at_cleanup, finally_hooks);
#endif
    }
}

int main(void) {
    Class cls = make_class("NSObject", "Job");
    ADD_METHOD(cls, "inner", run_inner, "v@:");
    ADD_METHOD(cls, "outer", run_outer, "v@:");
    inner = sel_registerName("inner"), outer = sel_registerName("outer");
    object = class_createInstance(cls, 0);

    FOR_EACH_ARRANGEMENT(letters) {
        long finally_hooks = count_of(letters, 'f');
        struct hooks hooks = install((id)cls, "inner", letters, handler);
        check_leaving('m', inner, finally_hooks);
        for (const char *letter = letters; *letter; letter++) {
            check_leaving(*letter, inner, finally_hooks);
        }
        // `outer` ends in a tail call.
        struct hooks around = install(object, "outer", letters, handler);
        check_leaving('m', outer, 2 * finally_hooks);
        uninstall(around), uninstall(hooks);
    }
}
