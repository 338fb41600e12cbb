// A binary heap, kept in an array with the heap's callbacks.

#import "bridge.h"

@interface ObjrtCFBinaryHeap : NSObject {
@public
    CFMutableArrayRef values;
    CFBinaryHeapCallBacks callbacks;
    CFBinaryHeapCompareContext context;
}
@end

@implementation ObjrtCFBinaryHeap

- (NSString *)description {
    return [super.description stringByAppendingFormat:@" %@", values];
}

- (void)dealloc {
    CFRelease(values);
    if (context.release) context.release(context.info);
    [super dealloc];
}

@end

static CFMutableArrayRef values_of(CFBinaryHeapRef heap) { return ((ObjrtCFBinaryHeap *)heap)->values; }

static CFComparisonResult compare(const void *first, const void *second, void *heap) {
    ObjrtCFBinaryHeap *ours = heap;
    if (ours->callbacks.compare) return ours->callbacks.compare(first, second, ours->context.info);
    return ((uintptr_t)first > (uintptr_t)second) - ((uintptr_t)first < (uintptr_t)second);
}

static bool is_less(CFBinaryHeapRef heap, CFIndex first, CFIndex second) {
    CFArrayRef values = values_of(heap);
    return compare(CFArrayGetValueAtIndex(values, first), CFArrayGetValueAtIndex(values, second), heap) < 0;
}

CFTypeID CFBinaryHeapGetTypeID(void) { return (CFTypeID)ObjrtCFBinaryHeap.class; }

CFBinaryHeapRef CFBinaryHeapCreate(ALLOCATOR, CFIndex capacity, const CFBinaryHeapCallBacks *callbacks,
                                   const CFBinaryHeapCompareContext *context) {
    ObjrtCFBinaryHeap *heap = [ObjrtCFBinaryHeap new];
    if (callbacks) heap->callbacks = *callbacks;
    if (context) heap->context = *context;
    if (heap->context.retain) heap->context.info = (void *)context->retain(context->info);
    CFArrayCallBacks holding = {0, heap->callbacks.retain, heap->callbacks.release,
                                heap->callbacks.copyDescription, NULL};
    heap->values = CFArrayCreateMutable(NULL, capacity, &holding);
    return (CFBinaryHeapRef)heap;
}

CFBinaryHeapRef CFBinaryHeapCreateCopy(ALLOCATOR, CFIndex capacity, CFBinaryHeapRef heap) {
    ObjrtCFBinaryHeap *original = (id)heap;
    CFBinaryHeapRef copy = CFBinaryHeapCreate(NULL, capacity, &original->callbacks, &original->context);
    CFArrayAppendArray(values_of(copy), original->values, CFRangeMake(0, CFBinaryHeapGetCount(heap)));
    return copy;
}

CFIndex CFBinaryHeapGetCount(CFBinaryHeapRef heap) { return CFArrayGetCount(values_of(heap)); }

CFIndex CFBinaryHeapGetCountOfValue(CFBinaryHeapRef heap, const void *sought) {
    CFIndex count = 0;
    for (id value in (NSArray *)values_of(heap)) count += compare(value, sought, heap) == kCFCompareEqualTo;
    return count;
}

Boolean CFBinaryHeapContainsValue(CFBinaryHeapRef heap, const void *value) {
    return CFBinaryHeapGetCountOfValue(heap, value) > 0;
}

const void *CFBinaryHeapGetMinimum(CFBinaryHeapRef heap) {
    return CFBinaryHeapGetCount(heap) ? CFArrayGetValueAtIndex(values_of(heap), 0) : NULL;
}

Boolean CFBinaryHeapGetMinimumIfPresent(CFBinaryHeapRef heap, const void **value) {
    if (!CFBinaryHeapGetCount(heap)) return false;
    if (value) *value = CFBinaryHeapGetMinimum(heap);
    return true;
}

void CFBinaryHeapGetValues(CFBinaryHeapRef heap, const void **values) {
    CFRange all = {0, CFBinaryHeapGetCount(heap)};
    CFArrayGetValues(values_of(heap), all, values);
    qsort_b(values, all.length, sizeof *values, ^int(const void *first, const void *second) {
        return compare(*(const void **)first, *(const void **)second, heap);
    });
}

void CFBinaryHeapApplyFunction(CFBinaryHeapRef heap, CFBinaryHeapApplierFunction applier, void *context) {
    CFIndex count = CFBinaryHeapGetCount(heap);
    const void **values FREED = resize(NULL, count, sizeof *values);
    CFBinaryHeapGetValues(heap, values);
    for (CFIndex i = 0; i < count; i++) applier(values[i], context);
}

void CFBinaryHeapAddValue(CFBinaryHeapRef heap, const void *value) {
    CFArrayAppendValue(values_of(heap), value);
    for (CFIndex i = CFBinaryHeapGetCount(heap) - 1; i && is_less(heap, i, (i - 1) / 2); i = (i - 1) / 2)
        CFArrayExchangeValuesAtIndices(values_of(heap), i, (i - 1) / 2);
}

// The minimum waits at the end until the rest is a heap again, since releasing it may run any code.
void CFBinaryHeapRemoveMinimumValue(CFBinaryHeapRef heap) {
    CFIndex last = CFBinaryHeapGetCount(heap) - 1;
    if (last < 0) return;
    CFArrayExchangeValuesAtIndices(values_of(heap), 0, last);
    for (CFIndex i = 0, child; (child = 2 * i + 1) < last; i = child) {
        if (child + 1 < last && is_less(heap, child + 1, child)) child++;
        if (!is_less(heap, child, i)) break;
        CFArrayExchangeValuesAtIndices(values_of(heap), i, child);
    }
    CFArrayRemoveValueAtIndex(values_of(heap), last);
}

void CFBinaryHeapRemoveAllValues(CFBinaryHeapRef heap) { CFArrayRemoveAllValues(values_of(heap)); }
