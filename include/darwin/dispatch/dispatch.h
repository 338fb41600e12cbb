// libdispatch's header, where there is one. Otherwise dispatch_once, which much code uses without
// needing queues.

#if __has_include_next(<dispatch/dispatch.h>)
#include <TargetConditionals.h>
// libdispatch takes this macro to mean that Mach is there.
#pragma push_macro("TARGET_OS_MAC")
#undef TARGET_OS_MAC
#define TARGET_OS_MAC 0
#include_next <dispatch/dispatch.h>
#pragma pop_macro("TARGET_OS_MAC")
#elif !defined(OBJRT_DARWIN_DISPATCH_H)
#define OBJRT_DARWIN_DISPATCH_H

#include <Availability.h>
#include <os/objrt-futex.h>

// It starts as zero, and ends as -1. While the function runs, it holds that thread's mark, and
// OBJRT_FUTEX_WAITERS if others wait. They sleep on its low half.
typedef intptr_t dispatch_once_t;

typedef void (*dispatch_function_t)(void *context);

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "dispatch_once takes the low half of a word to come first"
#endif

struct objrt_once_attempt {
    dispatch_once_t *predicate;
    dispatch_once_t outcome;
};

static __inline__ bool objrt_once_is_done(dispatch_once_t *predicate) {
    return __builtin_expect(__atomic_load_n(predicate, __ATOMIC_ACQUIRE) == -1, 1);
}

// Gives true if this thread is to run the function, and false once another has run it.
static __inline__ bool objrt_once_begin(dispatch_once_t *predicate) {
    const dispatch_once_t mark = objrt_futex_thread_mark(), waiters = OBJRT_FUTEX_WAITERS;
    for (;;) {
        dispatch_once_t seen = __atomic_load_n(predicate, __ATOMIC_ACQUIRE);
        dispatch_once_t next = seen ? seen | waiters : mark;
        if (seen == -1) return false;
        if ((seen & ~waiters) == mark)
            objrt_futex_die("objrt: dispatch_once: called again from the code that it runs\n");
        if (!__atomic_compare_exchange_n(predicate, &seen, next, false, __ATOMIC_ACQUIRE,
                                         __ATOMIC_RELAXED))
            continue;
        if (!seen) return true;
        objrt_futex(predicate, OBJRT_FUTEX_WAIT, (uint32_t)next);
    }
}

static __inline__ void objrt_once_end(struct objrt_once_attempt *attempt) {
    if (__atomic_exchange_n(attempt->predicate, attempt->outcome, __ATOMIC_RELEASE) &
        OBJRT_FUTEX_WAITERS)
        objrt_futex(attempt->predicate, OBJRT_FUTEX_WAKE, INT32_MAX);
}

// The cleanup runs for an exception too. It then stores zero, so that no thread waits for ever.
static __inline__ __attribute__((__cold__, __noinline__)) void
objrt_once_run(dispatch_once_t *predicate, void *context, dispatch_function_t function) {
    if (objrt_once_begin(predicate)) {
        __attribute__((__cleanup__(objrt_once_end)))
        struct objrt_once_attempt attempt = {predicate, 0};
        function(context);
        attempt.outcome = -1;
    }
}

// Calls the function, unless that has been done for this predicate. Other threads wait until it has
// returned. If it throws, the next caller runs it again.
static __inline__ void dispatch_once_f(dispatch_once_t *predicate, void *context,
                                       dispatch_function_t function) {
    if (!objrt_once_is_done(predicate)) objrt_once_run(predicate, context, function);
}

#ifdef __BLOCKS__
typedef void (^dispatch_block_t)(void);

// ARC must not retain the block, which would cost more than the test of the predicate does.
#if __has_feature(objc_arc)
#define OBJRT_ONCE_UNRETAINED __unsafe_unretained
#define OBJRT_ONCE_BRIDGE __bridge
#else
#define OBJRT_ONCE_UNRETAINED
#define OBJRT_ONCE_BRIDGE
#endif

static __inline__ void objrt_once_call_block(void *block) {
    ((OBJRT_ONCE_BRIDGE dispatch_block_t)block)();
}

// Calls the block, unless that has been done for this predicate. Other threads wait until it has
// returned. If it throws, the next caller runs it again.
static __inline__ void
dispatch_once(dispatch_once_t *predicate,
              __attribute__((__noescape__)) OBJRT_ONCE_UNRETAINED dispatch_block_t block) {
    dispatch_once_f(predicate, (OBJRT_ONCE_BRIDGE void *)block, objrt_once_call_block);
}
#endif

#endif
