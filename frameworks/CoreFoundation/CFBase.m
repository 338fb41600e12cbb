// What every object can do. A type's id is the address of Foundation's class for it.

#import "bridge.h"

SET_AT_LOAD(kCFNull);

__attribute__((constructor)) static void set_constants(void) { kCFNullStorage = NSNull.null; }

// An allocator needs only an address of its own, and to bear being retained.
const CFAllocatorRef kCFAllocatorDefault = NULL;
const CFAllocatorRef kCFAllocatorSystemDefault = (CFAllocatorRef) @"kCFAllocatorSystemDefault";
const CFAllocatorRef kCFAllocatorMalloc = (CFAllocatorRef) @"kCFAllocatorMalloc";
const CFAllocatorRef kCFAllocatorNull = (CFAllocatorRef) @"kCFAllocatorNull";

CFAllocatorRef CFAllocatorGetDefault(void) { return kCFAllocatorSystemDefault; }
CFAllocatorRef CFGetAllocator(__unused CFTypeRef object) { return kCFAllocatorSystemDefault; }

static id required(CFTypeRef object, const char *function) {
    if (object) return (id)object;
    fprintf(stderr, "objrt: %s() was called with NULL\n", function);
    abort();
}

CFTypeRef CFRetain(CFTypeRef object) { return objc_retain(required(object, __func__)); }
void CFRelease(CFTypeRef object) { objc_release(required(object, __func__)); }
CFTypeRef CFAutorelease(CFTypeRef object) { return objc_autorelease(required(object, __func__)); }
CFIndex CFGetRetainCount(CFTypeRef object) { return MIN([(id)object retainCount], (NSUInteger)LONG_MAX); }

Boolean CFEqual(CFTypeRef first, CFTypeRef second) {
    return first == second || [(id)first isEqual:(id)second];
}
CFHashCode CFHash(CFTypeRef object) { return [(id)object hash]; }

CFTypeID CFNullGetTypeID(void) { return (CFTypeID)NSNull.class; }

// Each of those classes stands just below the root, but for NSNumber and the booleans' class below it.
CFTypeID CFGetTypeID(CFTypeRef object) {
    if (object == kCFBooleanTrue || object == kCFBooleanFalse) return CFBooleanGetTypeID();
    Class type = object_getClass(required(object, __func__)), number = NSNumber.class, above;
    while (type != number && (above = class_getSuperclass(type)) && class_getSuperclass(above)) type = above;
    return (CFTypeID)type;
}

CFStringRef CFCopyDescription(CFTypeRef object) {
    RETURN_OWNED([[[(id)object description] copy] autorelease])
}

void CFShow(CFTypeRef object) {
    @autoreleasepool {
        fprintf(stderr, "%s\n", [(id)object description].UTF8String ?: "(null)");
    }
}
