// What remains of Apple's garbage collector: there is none, so these functions do the plain thing
// or nothing. Those that store through an `id *` are left out under ARC, which they would bypass.

#ifndef OBJC_OBJC_AUTO_H
#define OBJC_OBJC_AUTO_H

#include <objc/runtime.h>
#include <string.h>

// Options for `objc_collect`.
enum {
    OBJC_RATIO_COLLECTION = 0,
    OBJC_GENERATIONAL_COLLECTION = 1,
    OBJC_FULL_COLLECTION = 2,
    OBJC_EXHAUSTIVE_COLLECTION = 3,
    OBJC_COLLECT_IF_NEEDED = 8,
    OBJC_WAIT_UNTIL_DONE = 16
};

// The option for `objc_clear_stack`.
enum { OBJC_CLEAR_RESIDENT_STACK = 1 };

// Requests to the collector, which do nothing.
static inline void objc_collect(unsigned long options) { (void)options; }
static inline void objc_clear_stack(unsigned long options) { (void)options; }
static inline void objc_setCollectionThreshold(size_t threshold) { (void)threshold; }
static inline void objc_set_collection_threshold(size_t threshold) { (void)threshold; }
static inline void objc_setCollectionRatio(size_t ratio) { (void)ratio; }
static inline void objc_set_collection_ratio(size_t ratio) { (void)ratio; }
static inline void objc_finalizeOnMainThread(Class cls) { (void)cls; }
static inline void objc_startCollectorThread(void) {}
static inline void objc_start_collector_thread(void) {}
static inline void objc_registerThreadWithCollector(void) {}
static inline void objc_unregisterThreadWithCollector(void) {}
static inline void objc_assertRegisteredThreadWithCollector(void) {}

// Questions to the collector, whose answer is always no.
static inline BOOL objc_collectingEnabled(void) { return NO; }
static inline BOOL objc_collecting_enabled(void) { return NO; }
static inline void *objc_collectableZone(void) { return NULL; }
static inline BOOL objc_is_finalized(void *pointer) {
    (void)pointer;
    return NO;
}

// The same as `memmove`.
static inline void *objc_memmove_collectable(void *destination, const void *source, size_t size) {
    return memmove(destination, source, size);
}

#ifdef __has_feature
#if __has_feature(objc_arc)
#define OBJRT_AUTO_UNDER_ARC
#endif
#endif
#ifndef OBJRT_AUTO_UNDER_ARC

// The same as `class_createInstance`.
static inline id objc_allocate_object(Class cls, int extra) {
    return class_createInstance(cls, (size_t)extra);
}

// Plain stores and loads, which neither retain nor make a weak reference. A store gives the value.
static inline id objc_assign_strongCast(id value, id *location) { return *location = value; }
static inline id objc_assign_global(id value, id *location) { return *location = value; }
static inline id objc_assign_threadlocal(id value, id *location) { return *location = value; }
static inline id objc_assign_weak(id value, id *location) { return *location = value; }
static inline id objc_assign_ivar(id value, id object, ptrdiff_t offset) {
    return *(id *)(void *)((char *)object + offset) = value;
}
static inline id objc_read_weak(id *location) { return *location; }

// Each stores `replacement` if the location holds `expected`, and tells whether it did. It is
// atomic and a barrier, and does not retain.
#define OBJRT_COMPARE_AND_SWAP(name)                                              \
    static inline BOOL name(id expected, id replacement, volatile id *location) { \
        return __sync_bool_compare_and_swap(location, expected, replacement);     \
    }
OBJRT_COMPARE_AND_SWAP(objc_atomicCompareAndSwapPtr)
OBJRT_COMPARE_AND_SWAP(objc_atomicCompareAndSwapPtrBarrier)
OBJRT_COMPARE_AND_SWAP(objc_atomicCompareAndSwapGlobal)
OBJRT_COMPARE_AND_SWAP(objc_atomicCompareAndSwapGlobalBarrier)
OBJRT_COMPARE_AND_SWAP(objc_atomicCompareAndSwapInstanceVariable)
OBJRT_COMPARE_AND_SWAP(objc_atomicCompareAndSwapInstanceVariableBarrier)
#undef OBJRT_COMPARE_AND_SWAP

#endif
#undef OBJRT_AUTO_UNDER_ARC

#endif
