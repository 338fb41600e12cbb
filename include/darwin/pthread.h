/* The system's <pthread.h>, with Darwin's questions about the main thread and about stacks. */

#include_next <pthread.h>

#ifndef OBJRT_DARWIN_PTHREAD_H
#define OBJRT_DARWIN_PTHREAD_H

#include <os/objrt-libc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* libc's headers declare these only on request, or along with many other names. */
int objrt_libc_getpid(void) __asm__("getpid");
int objrt_libc_gettid(void) __asm__("gettid");
int objrt_libc_getattr(pthread_t, pthread_attr_t *) __asm__("pthread_getattr_np");
int objrt_libc_getstack(const pthread_attr_t *, void **, size_t *) __asm__("pthread_attr_getstack");

/* 1 on the process's first thread, and 0 on any other. */
OBJRT_LIBC_FUNCTION int pthread_main_np(void) { return objrt_libc_gettid() == objrt_libc_getpid(); }

struct objrt_stack {
    void *__lowest;
    size_t __size;
};

/* A thread remembers its own, since libc reads a file in /proc to answer for the main thread. */
static __inline__ struct objrt_stack objrt_stack_of(pthread_t __asked) {
    static __thread struct objrt_stack __own;
    struct objrt_stack __stack = {0, 0};
    pthread_attr_t __attributes;
    int __is_own = pthread_equal(__asked, pthread_self());
    if (__is_own && __own.__size) return __own;
    if (objrt_libc_getattr(__asked, &__attributes) == 0) {
        objrt_libc_getstack(&__attributes, &__stack.__lowest, &__stack.__size);
        pthread_attr_destroy(&__attributes);
    }
    if (__is_own) __own = __stack;
    return __stack;
}

/* The size of the thread's stack in bytes, or zero if libc cannot tell. */
OBJRT_LIBC_FUNCTION size_t pthread_get_stacksize_np(pthread_t __asked) {
    return objrt_stack_of(__asked).__size;
}

/* The high end of the thread's stack, from which it grows down; or NULL if libc cannot tell. */
OBJRT_LIBC_FUNCTION void *pthread_get_stackaddr_np(pthread_t __asked) {
    struct objrt_stack __stack = objrt_stack_of(__asked);
    return __stack.__size ? (char *)__stack.__lowest + __stack.__size : 0;
}

#ifdef __cplusplus
}
#endif

#endif
