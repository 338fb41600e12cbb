// Bytes.

#import "bridge.h"

CFTypeID CFDataGetTypeID(void) { return (CFTypeID)NSData.class; }

CFDataRef CFDataCreate(ALLOCATOR, const UInt8 *bytes, CFIndex length) {
    return (CFDataRef)[[NSData alloc] initWithBytes:bytes length:length];
}

CFDataRef CFDataCreateWithBytesNoCopy(ALLOCATOR, const UInt8 *bytes, CFIndex length,
                                      CFAllocatorRef deallocator) {
    BOOL frees = deallocator != kCFAllocatorNull;
    return (CFDataRef)[[NSData alloc] initWithBytesNoCopy:(void *)bytes length:length freeWhenDone:frees];
}

CFDataRef CFDataCreateCopy(ALLOCATOR, CFDataRef data) {
    return CFDataCreate(NULL, CFDataGetBytePtr(data), CFDataGetLength(data));
}

CFMutableDataRef CFDataCreateMutable(ALLOCATOR, CFIndex capacity) {
    return (CFMutableDataRef)[[NSMutableData alloc] initWithCapacity:capacity];
}

CFMutableDataRef CFDataCreateMutableCopy(ALLOCATOR, __unused CFIndex capacity, CFDataRef data) {
    return (CFMutableDataRef)[(id)data mutableCopy];
}

CFIndex CFDataGetLength(CFDataRef data) { return [(NSData *)data length]; }
const UInt8 *CFDataGetBytePtr(CFDataRef data) { return [(NSData *)data bytes]; }
UInt8 *CFDataGetMutableBytePtr(CFMutableDataRef data) { return [(id)data mutableBytes]; }

void CFDataGetBytes(CFDataRef data, CFRange range, UInt8 *buffer) {
    [(id)data getBytes:buffer range:ns_range(range)];
}

void CFDataSetLength(CFMutableDataRef data, CFIndex length) { [(NSMutableData *)data setLength:length]; }
void CFDataIncreaseLength(CFMutableDataRef data, CFIndex extra) { [(id)data increaseLengthBy:extra]; }
void CFDataDeleteBytes(CFMutableDataRef data, CFRange range) { CFDataReplaceBytes(data, range, NULL, 0); }

void CFDataAppendBytes(CFMutableDataRef data, const UInt8 *bytes, CFIndex length) {
    [(id)data appendBytes:bytes length:length];
}

void CFDataReplaceBytes(CFMutableDataRef data, CFRange range, const UInt8 *bytes, CFIndex length) {
    [(id)data replaceBytesInRange:ns_range(range) withBytes:bytes length:length];
}
