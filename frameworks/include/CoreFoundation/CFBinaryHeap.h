// A priority queue. Without a comparison, its values are ordered as unsigned integers.

#ifndef OBJRT_CFBINARYHEAP_H
#define OBJRT_CFBINARYHEAP_H

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN
CF_IMPLICIT_BRIDGING_ENABLED

typedef struct CF_BRIDGED_MUTABLE_TYPE(id) __CFBinaryHeap *CFBinaryHeapRef;
typedef void (*CFBinaryHeapApplierFunction)(const void *value, void *context);

typedef struct {
    CFIndex version;
    void *info;
    const void *(*retain)(const void *info);
    void (*release)(const void *info);
    CFStringRef (*copyDescription)(const void *info);
} CFBinaryHeapCompareContext;

typedef struct {
    CFIndex version;
    const void *(*retain)(CFAllocatorRef allocator, const void *value);
    void (*release)(CFAllocatorRef allocator, const void *value);
    CFStringRef (*copyDescription)(const void *value);
    CFComparisonResult (*compare)(const void *first, const void *second, void *info);
} CFBinaryHeapCallBacks;

extern const CFBinaryHeapCallBacks kCFStringBinaryHeapCallBacks;

CFTypeID CFBinaryHeapGetTypeID(void);
CFBinaryHeapRef CFBinaryHeapCreate(CFAllocatorRef, CFIndex capacity, const CFBinaryHeapCallBacks *,
                                   const CFBinaryHeapCompareContext *);
CFBinaryHeapRef CFBinaryHeapCreateCopy(CFAllocatorRef, CFIndex capacity, CFBinaryHeapRef heap);

CFIndex CFBinaryHeapGetCount(CFBinaryHeapRef heap);
CFIndex CFBinaryHeapGetCountOfValue(CFBinaryHeapRef heap, const void *value);
Boolean CFBinaryHeapContainsValue(CFBinaryHeapRef heap, const void *value);
const void *CFBinaryHeapGetMinimum(CFBinaryHeapRef heap);
Boolean CFBinaryHeapGetMinimumIfPresent(CFBinaryHeapRef heap, const void **value);
// These two go from the least value to the greatest.
void CFBinaryHeapGetValues(CFBinaryHeapRef heap, const void **values);
void CFBinaryHeapApplyFunction(CFBinaryHeapRef heap, CFBinaryHeapApplierFunction applier, void *context);

void CFBinaryHeapAddValue(CFBinaryHeapRef heap, const void *value);
void CFBinaryHeapRemoveMinimumValue(CFBinaryHeapRef heap);
void CFBinaryHeapRemoveAllValues(CFBinaryHeapRef heap);

CF_IMPLICIT_BRIDGING_DISABLED
CF_EXTERN_C_END

#endif
