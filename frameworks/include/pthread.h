/* The system's <pthread.h>, with Darwin's numbers for threads. Both are the kernel's id of the thread. */

#include_next <pthread.h>

#ifndef OBJRT_FRAMEWORKS_PTHREAD_H
#define OBJRT_FRAMEWORKS_PTHREAD_H

#include <os/objrt-libc.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef unsigned int mach_port_t;

int objrt_pthread_threadid(pthread_t, __UINT64_TYPE__ *);

/* Stores the thread's id, or the caller's for NULL. Gives zero or an error number. */
OBJRT_LIBC_FUNCTION int pthread_threadid_np(pthread_t __asked, __UINT64_TYPE__ *__id) {
    return objrt_pthread_threadid(__asked, __id);
}

/* Darwin's pthread_t is a pointer, and glibc's is an integer. These let NULL and 0 stand for one. */
#ifndef __cplusplus
static __inline__ __attribute__((__overloadable__)) int pthread_threadid_np(void *__asked,
                                                                            __UINT64_TYPE__ *__id) {
    return objrt_pthread_threadid((pthread_t)__asked, __id);
}
static __inline__ __attribute__((__overloadable__)) int pthread_threadid_np(int __asked,
                                                                            __UINT64_TYPE__ *__id) {
    return objrt_pthread_threadid((pthread_t)__asked, __id);
}
#endif

/* The thread's id, or zero if it has ended. */
OBJRT_LIBC_FUNCTION mach_port_t pthread_mach_thread_np(pthread_t __asked) {
    __UINT64_TYPE__ __id;
    return objrt_pthread_threadid(__asked, &__id) ? 0 : (mach_port_t)__id;
}

#ifdef __cplusplus
}
#endif

#endif
