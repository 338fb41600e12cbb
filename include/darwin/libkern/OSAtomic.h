// Darwin's older atomic operations, spin locks and queues.
//
// Every operation is sequentially consistent, so a name with Barrier does the same as one without.

#ifndef OBJRT_DARWIN_LIBKERN_OSATOMIC_H
#define OBJRT_DARWIN_LIBKERN_OSATOMIC_H

#include <Availability.h>
#include <os/objrt-futex.h>

typedef int64_t OSAtomic_int64_aligned64_t;

// Defines a function under its name, and under that name followed by Barrier.
#define OBJRT_ATOMIC(type, name, parameters, result)            \
    static __inline__ type name parameters { return (result); } \
    static __inline__ type name##Barrier parameters { return (result); }

// Arithmetic, which wraps around. Each gives the new value.
#define OBJRT_ATOMIC_ARITHMETIC(bits, type)                                     \
    OBJRT_ATOMIC(type, OSAtomicAdd##bits, (type amount, volatile type *value), \
                 __atomic_add_fetch(value, amount, __ATOMIC_SEQ_CST))          \
    OBJRT_ATOMIC(type, OSAtomicIncrement##bits, (volatile type *value),        \
                 __atomic_add_fetch(value, 1, __ATOMIC_SEQ_CST))               \
    OBJRT_ATOMIC(type, OSAtomicDecrement##bits, (volatile type *value),        \
                 __atomic_sub_fetch(value, 1, __ATOMIC_SEQ_CST))
OBJRT_ATOMIC_ARITHMETIC(32, int32_t)
OBJRT_ATOMIC_ARITHMETIC(64, int64_t)

// Bitwise operations. Those with Orig in their names give the old value, and the others the new.
#define OBJRT_ATOMIC_BITWISE(name, builtin)                                \
    OBJRT_ATOMIC(int32_t, name, (uint32_t mask, volatile uint32_t *value), \
                 (int32_t)builtin(value, mask, __ATOMIC_SEQ_CST))
OBJRT_ATOMIC_BITWISE(OSAtomicOr32, __atomic_or_fetch)
OBJRT_ATOMIC_BITWISE(OSAtomicAnd32, __atomic_and_fetch)
OBJRT_ATOMIC_BITWISE(OSAtomicXor32, __atomic_xor_fetch)
OBJRT_ATOMIC_BITWISE(OSAtomicOr32Orig, __atomic_fetch_or)
OBJRT_ATOMIC_BITWISE(OSAtomicAnd32Orig, __atomic_fetch_and)
OBJRT_ATOMIC_BITWISE(OSAtomicXor32Orig, __atomic_fetch_xor)

// Each stores `replacement` if the location holds `expected`, and tells whether it did.
#define OBJRT_ATOMIC_SWAP(name, type)                                                    \
    OBJRT_ATOMIC(bool, name, (type expected, type replacement, type volatile *location), \
                 __atomic_compare_exchange_n(location, &expected, replacement, false,    \
                                             __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
OBJRT_ATOMIC_SWAP(OSAtomicCompareAndSwap32, int32_t)
OBJRT_ATOMIC_SWAP(OSAtomicCompareAndSwap64, int64_t)
OBJRT_ATOMIC_SWAP(OSAtomicCompareAndSwapInt, int)
OBJRT_ATOMIC_SWAP(OSAtomicCompareAndSwapLong, long)
OBJRT_ATOMIC_SWAP(OSAtomicCompareAndSwapPtr, void *)

static __inline__ bool objrt_atomic_change_bit(uint32_t bit, volatile void *bytes, bool set) {
    volatile uint8_t *byte = (volatile uint8_t *)bytes + bit / 8;
    uint8_t mask = (uint8_t)(0x80 >> bit % 8);
    return mask & (set ? __atomic_fetch_or(byte, mask, __ATOMIC_SEQ_CST)
                       : __atomic_fetch_and(byte, (uint8_t)~mask, __ATOMIC_SEQ_CST));
}

// Each changes one bit, and gives its old value. Bit 0 is the highest bit of the first byte.
OBJRT_ATOMIC(bool, OSAtomicTestAndSet, (uint32_t bit, volatile void *bytes),
             objrt_atomic_change_bit(bit, bytes, true))
OBJRT_ATOMIC(bool, OSAtomicTestAndClear, (uint32_t bit, volatile void *bytes),
             objrt_atomic_change_bit(bit, bytes, false))

#undef OBJRT_ATOMIC
#undef OBJRT_ATOMIC_ARITHMETIC
#undef OBJRT_ATOMIC_BITWISE
#undef OBJRT_ATOMIC_SWAP

// Orders all loads and stores before it against all after it.
static __inline__ void OSMemoryBarrier(void) { __atomic_thread_fence(__ATOMIC_SEQ_CST); }

// A lock that is zero when free. Any thread may unlock it. Despite the name, its waiters sleep.
typedef int32_t OSSpinLock;
#define OS_SPINLOCK_INIT 0

// Takes the lock if it is free, and tells whether it did.
static __inline__ bool OSSpinLockTry(volatile OSSpinLock *lock) {
    return objrt_futex_take((volatile uint32_t *)lock, 1);
}

// Waits for the lock and takes it.
static __inline__ void OSSpinLockLock(volatile OSSpinLock *lock) {
    if (!OSSpinLockTry(lock)) objrt_futex_wait_to_take((volatile uint32_t *)lock, 1);
}

// Frees the lock.
static __inline__ void OSSpinLockUnlock(volatile OSSpinLock *lock) {
    objrt_futex_release((volatile uint32_t *)lock);
}

// A last-in, first-out list of the caller's own structures. A lock guards it, so an element may be
// freed as soon as it is dequeued, but a signal handler must not use the list.
typedef volatile struct {
    void *objrt_top;
    OSSpinLock objrt_lock;
} OSQueueHead;
#define OS_ATOMIC_QUEUE_INIT {NULL, 0}

// Adds an element. `offset` is where its structure has a pointer for the list to use.
static __inline__ void OSAtomicEnqueue(OSQueueHead *queue, void *element, size_t offset) {
    void *next;
    OSSpinLockLock(&queue->objrt_lock);
    next = queue->objrt_top;
    __builtin_memcpy((char *)element + offset, &next, sizeof next);
    queue->objrt_top = element;
    OSSpinLockUnlock(&queue->objrt_lock);
}

// Removes and gives the newest element, or NULL. `offset` is the one that it was added with.
static __inline__ void *OSAtomicDequeue(OSQueueHead *queue, size_t offset) {
    void *element, *next;
    OSSpinLockLock(&queue->objrt_lock);
    element = queue->objrt_top;
    if (element) {
        __builtin_memcpy(&next, (char *)element + offset, sizeof next);
        queue->objrt_top = next;
    }
    OSSpinLockUnlock(&queue->objrt_lock);
    return element;
}

#endif
