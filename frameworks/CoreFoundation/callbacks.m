// The callbacks for collections of objects.

#import "callbacks.h"

static const void *retain_object(ALLOCATOR, const void *object) { return CFRetain(object); }
static const void *copy_object(ALLOCATOR, const void *object) { return [(id)object copy]; }
static void release_object(ALLOCATOR, const void *object) { CFRelease(object); }

NSString *objrt_cf_describe(const Callbacks *callbacks, const void *value) {
    CFStringRef text = callbacks->copyDescription ? callbacks->copyDescription(value) : NULL;
    return CFBridgingRelease(text) ?: [NSString stringWithFormat:@"<0x%lx>", (unsigned long)value];
}

#define RETAINING 0, retain_object, release_object, CFCopyDescription
#define COPYING 0, copy_object, release_object, CFCopyDescription

const CFArrayCallBacks kCFTypeArrayCallBacks = {RETAINING, CFEqual};
const CFDictionaryValueCallBacks kCFTypeDictionaryValueCallBacks = {RETAINING, CFEqual};
const CFDictionaryKeyCallBacks kCFTypeDictionaryKeyCallBacks = {RETAINING, CFEqual, CFHash};
const CFDictionaryKeyCallBacks kCFCopyStringDictionaryKeyCallBacks = {COPYING, CFEqual, CFHash};
const CFSetCallBacks kCFTypeSetCallBacks = {RETAINING, CFEqual, CFHash};
const CFSetCallBacks kCFCopyStringSetCallBacks = {COPYING, CFEqual, CFHash};

static CFComparisonResult compare_strings(const void *first, const void *second, __unused void *info) {
    return CFStringCompare(first, second, 0);
}

const CFBinaryHeapCallBacks kCFStringBinaryHeapCallBacks = {RETAINING, compare_strings};
