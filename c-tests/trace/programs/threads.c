// Starts 40 threads that run at once. One recurses deeply, with a list of arguments at each level,
// and leaves by an exception or by longjmp.
#include "check.h"
#include <objc/objc-exception.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdarg.h>

enum { THREADS = 40, DEPTH = 20000 };

static pthread_barrier_t all_started;
static jmp_buf outside;
static int is_jumping;

static void down(METHOD, long left, ...) {
    va_list rest;
    va_start(rest, left);
    for (long i = 1; i <= 8; i++) CHECK_EQUAL(va_arg(rest, long), i);
    va_end(rest);
    if (!left && is_jumping) longjmp(outside, 1);
    if (!left) objc_exception_throw(self);
    ((void (*)(id, SEL, long, ...))objc_msgSend)(self, _cmd, left - 1, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
}

static void descend(void *cls) {
    SEL selector = sel_registerName("down:");
    ((void (*)(id, SEL, long, ...))objc_msgSend)(cls, selector, DEPTH, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L);
}

static void *work(void *cls) {
    pthread_barrier_wait(&all_started);
    for (int round = 0; cls && round < 2; round++) CHECK(objrt_try(descend, cls) == cls);
    for (volatile int round = 0; cls && round < 20; round++) {
        is_jumping = 1;
        if (!setjmp(outside)) descend(cls);
    }
    return NULL;
}

int main(void) {
    Class cls = make_class("NSObject", "Deep");
    ADD_CLASS_METHOD(cls, "down:", down, "v@:q");
    pthread_t threads[THREADS];
    pthread_barrier_init(&all_started, NULL, THREADS);
    for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, work, i ? Nil : cls));
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
}
