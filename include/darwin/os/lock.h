// os_unfair_lock: a lock of four bytes whose waiters sleep. It knows its owner, so misuse aborts.

#ifndef OBJRT_DARWIN_OS_LOCK_H
#define OBJRT_DARWIN_OS_LOCK_H

#include <Availability.h>
#include <os/objrt-futex.h>

#define OS_LOCK_API_VERSION 20160309
#define OS_UNFAIR_LOCK_AVAILABILITY

// Zeroed memory is an unlocked lock. It cannot be shared between processes.
typedef struct os_unfair_lock_s {
    uint32_t _os_unfair_lock_opaque;
} os_unfair_lock, *os_unfair_lock_t;

#if defined(__cplusplus) && __cplusplus >= 201103L
#define OS_UNFAIR_LOCK_INIT (os_unfair_lock{})
#elif defined(__cplusplus)
#define OS_UNFAIR_LOCK_INIT (os_unfair_lock())
#else
#define OS_UNFAIR_LOCK_INIT ((os_unfair_lock){0})
#endif

// Waits for the lock and takes it. Aborts if this thread has it already.
static __inline__ void os_unfair_lock_lock(os_unfair_lock_t lock) {
    uint32_t mark = objrt_futex_thread_mark();
    if (objrt_futex_take(&lock->_os_unfair_lock_opaque, mark)) return;
    if (objrt_futex_holder(&lock->_os_unfair_lock_opaque) == mark)
        objrt_futex_die("objrt: os_unfair_lock_lock: this thread holds the lock already\n");
    objrt_futex_wait_to_take(&lock->_os_unfair_lock_opaque, mark);
}

// Takes the lock if it is free, and tells whether it did.
static __inline__ __attribute__((__warn_unused_result__)) bool
os_unfair_lock_trylock(os_unfair_lock_t lock) {
    return objrt_futex_take(&lock->_os_unfair_lock_opaque, objrt_futex_thread_mark());
}

// Frees the lock. Aborts unless this thread holds it.
static __inline__ void os_unfair_lock_unlock(os_unfair_lock_t lock) {
    if (objrt_futex_release(&lock->_os_unfair_lock_opaque) != objrt_futex_thread_mark())
        objrt_futex_die("objrt: os_unfair_lock_unlock: this thread does not hold the lock\n");
}

// Aborts unless this thread holds the lock.
static __inline__ void os_unfair_lock_assert_owner(const os_unfair_lock *lock) {
    if (objrt_futex_holder(&lock->_os_unfair_lock_opaque) != objrt_futex_thread_mark())
        objrt_futex_die("objrt: os_unfair_lock_assert_owner: this thread does not hold the lock\n");
}

// Aborts if this thread holds the lock.
static __inline__ void os_unfair_lock_assert_not_owner(const os_unfair_lock *lock) {
    if (objrt_futex_holder(&lock->_os_unfair_lock_opaque) == objrt_futex_thread_mark())
        objrt_futex_die("objrt: os_unfair_lock_assert_not_owner: this thread holds the lock\n");
}

#endif
