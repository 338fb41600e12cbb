// What every CoreFoundation object can do. Each is one of Foundation's, so bridging is a cast.

#ifndef OBJRT_CFBASE_H
#define OBJRT_CFBASE_H

#include <CoreFoundation/CFAvailability.h>
#include <MacTypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifndef TRUE
#define TRUE 1
#endif
#ifndef FALSE
#define FALSE 0
#endif

// A constant string. Its image must be shown to the runtime, which in C nothing else would do.
#ifdef __OBJC__
#define CFSTR(text) ((CFStringRef)@"" text "")
#else
#define CFSTR(text) ((CFStringRef)__builtin___CFStringMakeConstantString("" text ""))
#define OBJRT_C_HAS_LITERALS 1
#include <objc/objrt-constructor.h>
#endif

CF_EXTERN_C_BEGIN

typedef long CFIndex;
typedef unsigned long CFTypeID, CFOptionFlags, CFHashCode;

typedef const CF_BRIDGED_TYPE(id) void *CFTypeRef;
typedef CFTypeRef CFPropertyListRef;
typedef const struct CF_BRIDGED_TYPE(NSString) __CFString *CFStringRef;
typedef struct CF_BRIDGED_MUTABLE_TYPE(NSMutableString) __CFString *CFMutableStringRef;
typedef const struct CF_BRIDGED_TYPE(NSNull) __CFNull *CFNullRef;
typedef const struct CF_BRIDGED_TYPE(id) __CFAllocator *CFAllocatorRef;

typedef CF_ENUM(CFIndex, CFComparisonResult) {
    kCFCompareLessThan = -1,
    kCFCompareEqualTo,
    kCFCompareGreaterThan
};
typedef CFComparisonResult (*CFComparatorFunction)(const void *first, const void *second, void *context);

enum : CFIndex { kCFNotFound = -1 };

typedef struct {
    CFIndex location;
    CFIndex length;
} CFRange;

CF_INLINE CFRange CFRangeMake(CFIndex location, CFIndex length) { return (CFRange){location, length}; }

extern const CFNullRef kCFNull;

// All memory is malloc's. An allocator matters only to a NoCopy function: kCFAllocatorNull frees nothing.
extern const CFAllocatorRef kCFAllocatorDefault, kCFAllocatorSystemDefault, kCFAllocatorMalloc,
    kCFAllocatorNull;

// Each of these three aborts for NULL.
CFTypeRef CFRetain(CFTypeRef object);
void CFRelease(CFTypeRef object);
CFTypeRef CFAutorelease(CFTypeRef CF_RELEASES_ARGUMENT object);

CF_IMPLICIT_BRIDGING_ENABLED

CFIndex CFGetRetainCount(CFTypeRef object);
Boolean CFEqual(CFTypeRef first, CFTypeRef second);
CFHashCode CFHash(CFTypeRef object);
CFTypeID CFGetTypeID(CFTypeRef object);
CFStringRef CFCopyDescription(CFTypeRef object);
// Writes the description to standard error.
void CFShow(CFTypeRef object);

CFTypeID CFNullGetTypeID(void);
CFAllocatorRef CFAllocatorGetDefault(void);
CFAllocatorRef CFGetAllocator(CFTypeRef object);

CF_IMPLICIT_BRIDGING_DISABLED

#if defined(__OBJC__) && __has_feature(objc_arc)
CF_INLINE CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object) {
    return (__bridge_retained CFTypeRef)object;
}
CF_INLINE id CFBridgingRelease(CFTypeRef CF_CONSUMED object) { return (__bridge_transfer id)object; }
#elif defined(__OBJC__)
CF_INLINE CF_RETURNS_RETAINED CFTypeRef CFBridgingRetain(id object) { return object ? CFRetain(object) : 0; }
CF_INLINE id CFBridgingRelease(CFTypeRef CF_CONSUMED object) {
    return object ? (id)CFAutorelease(object) : 0;
}
#endif

CF_EXTERN_C_END

#endif
