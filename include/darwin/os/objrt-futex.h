// The lock beneath os_unfair_lock, OSSpinLock and dispatch_once. It is not for programs to use.
//
// A lock is a 32-bit word: zero when free, and otherwise its holder's mark. A thread sets
// OBJRT_FUTEX_WAITERS in it before sleeping, and a holder that finds the bit on leaving wakes a
// sleeper. Nothing here changes errno.

#ifndef OBJRT_DARWIN_OS_FUTEX_H
#define OBJRT_DARWIN_OS_FUTEX_H

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/syscall.h>

#define OBJRT_FUTEX_WAITERS 0x80000000u

// Linux's FUTEX_WAIT_PRIVATE and FUTEX_WAKE_PRIVATE.
#define OBJRT_FUTEX_WAIT 128
#define OBJRT_FUTEX_WAKE 129

#ifdef __cplusplus
extern "C" {
#endif

// libc's headers hide some of these under -std=c11, and would take many names from the program.
long objrt_libc_syscall(long number, ...) __asm__("syscall");
unsigned long objrt_libc_pthread_self(void) __asm__("pthread_self");
int objrt_libc_thread_clock(unsigned long thread, int *clock) __asm__("pthread_getcpuclockid");

#ifdef __cplusplus
}
#endif

// A mark that no other live thread has, is not zero, and leaves the top bit free. The id of a
// thread's clock is its kernel id, shifted and inverted, and libc gives it without a system call.
// A cache of our own would differ between files after a fork.
static __inline__ uint32_t objrt_futex_thread_mark(void) {
    int clock_id = 0;
    objrt_libc_thread_clock(objrt_libc_pthread_self(), &clock_id);
    return ~(uint32_t)clock_id;
}

static __inline__ __attribute__((__noreturn__, __cold__)) void objrt_futex_die(const char *line) {
    objrt_libc_syscall(SYS_write, 2L, line, __builtin_strlen(line));
    __builtin_abort();
}

static __inline__ void objrt_futex(volatile void *word, long operation, uint32_t value) {
    int saved = errno;
    objrt_libc_syscall(SYS_futex, word, operation, (long)value, NULL);
    errno = saved;
}

static __inline__ bool objrt_futex_take(volatile uint32_t *word, uint32_t mark) {
    uint32_t unlocked = 0;
    return __atomic_compare_exchange_n(word, &unlocked, mark, false, __ATOMIC_ACQUIRE,
                                       __ATOMIC_RELAXED);
}

static __inline__ uint32_t objrt_futex_holder(const volatile uint32_t *word) {
    return __atomic_load_n(word, __ATOMIC_RELAXED) & ~OBJRT_FUTEX_WAITERS;
}

// Sleeps until it has the lock. It cannot know whether others still sleep, so it sets the bit.
static __inline__ __attribute__((__cold__)) void objrt_futex_wait_to_take(volatile uint32_t *word,
                                                                          uint32_t mark) {
    while (!objrt_futex_take(word, mark | OBJRT_FUTEX_WAITERS)) {
        uint32_t seen = __atomic_load_n(word, __ATOMIC_RELAXED);
        uint32_t flagged = seen | OBJRT_FUTEX_WAITERS;
        if (seen && __atomic_compare_exchange_n(word, &seen, flagged, false, __ATOMIC_RELAXED,
                                                __ATOMIC_RELAXED))
            objrt_futex(word, OBJRT_FUTEX_WAIT, flagged);
    }
}

// Frees the lock, and gives the mark of the thread that held it.
static __inline__ uint32_t objrt_futex_release(volatile uint32_t *word) {
    uint32_t held = __atomic_exchange_n(word, 0, __ATOMIC_RELEASE);
    if (held & OBJRT_FUTEX_WAITERS) objrt_futex(word, OBJRT_FUTEX_WAKE, 1);
    return held & ~OBJRT_FUTEX_WAITERS;
}

#endif
