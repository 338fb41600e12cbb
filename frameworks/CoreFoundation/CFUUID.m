// UUIDs.

#import "bridge.h"

CFTypeID CFUUIDGetTypeID(void) { return (CFTypeID)NSUUID.class; }
CFUUIDRef CFUUIDCreate(ALLOCATOR) { RETURN_OWNED([NSUUID UUID]) }
CFStringRef CFUUIDCreateString(ALLOCATOR, CFUUIDRef uuid) { RETURN_OWNED([(id)uuid UUIDString]) }

CFUUIDRef CFUUIDCreateFromString(ALLOCATOR, CFStringRef string) {
    if (!string) return NULL;
    RETURN_OWNED([[[NSUUID alloc] initWithUUIDString:(id)string] autorelease])
}

CFUUIDRef CFUUIDCreateFromUUIDBytes(ALLOCATOR, CFUUIDBytes bytes) {
    return (CFUUIDRef)[[NSUUID alloc] initWithUUIDBytes:(UInt8 *)&bytes];
}

CFUUIDBytes CFUUIDGetUUIDBytes(CFUUIDRef uuid) {
    CFUUIDBytes bytes;
    [(id)uuid getUUIDBytes:(UInt8 *)&bytes];
    return bytes;
}
