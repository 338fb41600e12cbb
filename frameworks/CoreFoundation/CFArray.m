// The functions of arrays, for those with callbacks and Foundation's alike.

#import "ObjrtCFArray.h"

CFTypeID CFArrayGetTypeID(void) { return (CFTypeID)NSArray.class; }

CFMutableArrayRef CFArrayCreateMutable(ALLOCATOR, __unused CFIndex capacity, const CFArrayCallBacks *given) {
    ObjrtCFArray *array = [ObjrtCFArray new];
    array->callbacks = CALLBACKS(given, NULL);
    return (CFMutableArrayRef)array;
}

CFArrayRef CFArrayCreate(ALLOCATOR, const void **values, CFIndex count, const CFArrayCallBacks *callbacks) {
    CFMutableArrayRef array = CFArrayCreateMutable(NULL, count, callbacks);
    CFArrayReplaceValues(array, CFRangeMake(0, 0), values, count);
    ((ObjrtCFArray *)(id)array)->isMutable = false;
    return array;
}

CFArrayRef CFArrayCreateCopy(ALLOCATOR, CFArrayRef array) { return (CFArrayRef)[(id)array copy]; }

CFMutableArrayRef CFArrayCreateMutableCopy(ALLOCATOR, __unused CFIndex capacity, CFArrayRef array) {
    return (CFMutableArrayRef)[(id)array mutableCopy];
}

CFIndex CFArrayGetCount(CFArrayRef array) { return [(NSArray *)array count]; }
const void *CFArrayGetValueAtIndex(CFArrayRef array, CFIndex index) {
    return [(id)array objectAtIndex:index];
}

// Checks the range, and gives the index after it.
static CFIndex end_of(CFArrayRef array, CFRange range) {
    check_range(range, CFArrayGetCount(array));
    return range.location + range.length;
}

void CFArrayGetValues(CFArrayRef array, CFRange range, const void **values) {
    for (CFIndex i = range.location, end = end_of(array, range); i < end; i++)
        *values++ = CFArrayGetValueAtIndex(array, i);
}

void CFArrayApplyFunction(CFArrayRef array, CFRange range, CFArrayApplierFunction applier, void *context) {
    for (CFIndex i = range.location, end = end_of(array, range); i < end; i++)
        applier([(id)array objectAtIndex:i], context);
}

static bool is_at(CFArrayRef array, CFIndex index, const void *value) {
    return are_equal([(id)array objrt_callbacks], CFArrayGetValueAtIndex(array, index), value);
}

CFIndex CFArrayGetFirstIndexOfValue(CFArrayRef array, CFRange range, const void *value) {
    for (CFIndex i = range.location, end = end_of(array, range); i < end; i++)
        if (is_at(array, i, value)) return i;
    return kCFNotFound;
}

CFIndex CFArrayGetLastIndexOfValue(CFArrayRef array, CFRange range, const void *value) {
    for (CFIndex i = end_of(array, range) - 1; i >= range.location; i--)
        if (is_at(array, i, value)) return i;
    return kCFNotFound;
}

CFIndex CFArrayGetCountOfValue(CFArrayRef array, CFRange range, const void *value) {
    CFIndex count = 0;
    for (CFIndex i = range.location, end = end_of(array, range); i < end; i++)
        count += is_at(array, i, value);
    return count;
}

Boolean CFArrayContainsValue(CFArrayRef array, CFRange range, const void *value) {
    return CFArrayGetFirstIndexOfValue(array, range, value) != kCFNotFound;
}

CFIndex CFArrayBSearchValues(CFArrayRef array, CFRange range, const void *value, CFComparatorFunction compare,
                             void *context) {
    CFIndex low = range.location, high = end_of(array, range);
    while (low < high) {
        CFIndex middle = low + (high - low) / 2;
        if (compare(CFArrayGetValueAtIndex(array, middle), value, context) < 0) low = middle + 1;
        else high = middle;
    }
    return low;
}

void CFArrayReplaceValues(CFMutableArrayRef array, CFRange range, const void **values, CFIndex count) {
    [(id)array objrt_replace:range with:values count:count];
}

void CFArrayAppendValue(CFMutableArrayRef array, const void *value) {
    CFArrayInsertValueAtIndex(array, CFArrayGetCount(array), value);
}

void CFArrayInsertValueAtIndex(CFMutableArrayRef array, CFIndex index, const void *value) {
    CFArrayReplaceValues(array, CFRangeMake(index, 0), &value, 1);
}

void CFArraySetValueAtIndex(CFMutableArrayRef array, CFIndex index, const void *value) {
    CFArrayReplaceValues(array, CFRangeMake(index, index != CFArrayGetCount(array)), &value, 1);
}

void CFArrayRemoveValueAtIndex(CFMutableArrayRef array, CFIndex index) {
    [(id)array removeObjectAtIndex:index];
}

void CFArrayRemoveAllValues(CFMutableArrayRef array) {
    CFArrayReplaceValues(array, CFRangeMake(0, CFArrayGetCount(array)), NULL, 0);
}

void CFArrayExchangeValuesAtIndices(CFMutableArrayRef array, CFIndex first, CFIndex second) {
    [(id)array exchangeObjectAtIndex:first withObjectAtIndex:second];
}

void CFArrayAppendArray(CFMutableArrayRef array, CFArrayRef other, CFRange range) {
    for (CFIndex i = range.location, end = end_of(other, range); i < end; i++)
        CFArrayAppendValue(array, CFArrayGetValueAtIndex(other, i));
}

void CFArraySortValues(CFMutableArrayRef array, CFRange range, CFComparatorFunction compare, void *context) {
    end_of(array, range);
    const void **values FREED = resize(NULL, range.length, sizeof *values);
    CFArrayGetValues(array, range, values);
    qsort_b(values, range.length, sizeof *values, ^int(const void *first, const void *second) {
        CFComparisonResult order = compare(*(const void **)first, *(const void **)second, context);
        return (order > 0) - (order < 0);
    });
    CFArrayReplaceValues(array, range, values, range.length);
}
