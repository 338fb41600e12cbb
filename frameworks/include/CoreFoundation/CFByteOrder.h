// Byte order, under CoreFoundation's names.

#ifndef OBJRT_CFBYTEORDER_H
#define OBJRT_CFBYTEORDER_H

#include <CoreFoundation/CFBase.h>
#include <libkern/OSByteOrder.h>

typedef CFIndex CFByteOrder;
enum { CFByteOrderUnknown, CFByteOrderLittleEndian, CFByteOrderBigEndian };

CF_INLINE CFByteOrder CFByteOrderGetCurrent(void) { return CFByteOrderLittleEndian; }

CF_INLINE uint16_t CFSwapInt16(uint16_t value) { return OSSwapInt16(value); }
CF_INLINE uint16_t CFSwapInt16BigToHost(uint16_t value) { return OSSwapBigToHostInt16(value); }
CF_INLINE uint16_t CFSwapInt16HostToBig(uint16_t value) { return OSSwapHostToBigInt16(value); }
CF_INLINE uint16_t CFSwapInt16LittleToHost(uint16_t value) { return OSSwapLittleToHostInt16(value); }
CF_INLINE uint16_t CFSwapInt16HostToLittle(uint16_t value) { return OSSwapHostToLittleInt16(value); }

CF_INLINE uint32_t CFSwapInt32(uint32_t value) { return OSSwapInt32(value); }
CF_INLINE uint32_t CFSwapInt32BigToHost(uint32_t value) { return OSSwapBigToHostInt32(value); }
CF_INLINE uint32_t CFSwapInt32HostToBig(uint32_t value) { return OSSwapHostToBigInt32(value); }
CF_INLINE uint32_t CFSwapInt32LittleToHost(uint32_t value) { return OSSwapLittleToHostInt32(value); }
CF_INLINE uint32_t CFSwapInt32HostToLittle(uint32_t value) { return OSSwapHostToLittleInt32(value); }

CF_INLINE uint64_t CFSwapInt64(uint64_t value) { return OSSwapInt64(value); }
CF_INLINE uint64_t CFSwapInt64BigToHost(uint64_t value) { return OSSwapBigToHostInt64(value); }
CF_INLINE uint64_t CFSwapInt64HostToBig(uint64_t value) { return OSSwapHostToBigInt64(value); }
CF_INLINE uint64_t CFSwapInt64LittleToHost(uint64_t value) { return OSSwapLittleToHostInt64(value); }
CF_INLINE uint64_t CFSwapInt64HostToLittle(uint64_t value) { return OSSwapHostToLittleInt64(value); }

// A swapped number is big-endian.
typedef struct {
    uint32_t v;
} CFSwappedFloat32;

CF_INLINE CFSwappedFloat32 CFConvertFloat32HostToSwapped(Float32 value) {
    return (CFSwappedFloat32){OSReadBigInt32(&value, 0)};
}

CF_INLINE Float32 CFConvertFloat32SwappedToHost(CFSwappedFloat32 swapped) {
    Float32 value;
    OSWriteBigInt32(&value, 0, swapped.v);
    return value;
}

#define CFConvertFloatHostToSwapped CFConvertFloat32HostToSwapped
#define CFConvertFloatSwappedToHost CFConvertFloat32SwappedToHost

typedef struct {
    uint64_t v;
} CFSwappedFloat64;

CF_INLINE CFSwappedFloat64 CFConvertFloat64HostToSwapped(Float64 value) {
    return (CFSwappedFloat64){OSReadBigInt64(&value, 0)};
}

CF_INLINE Float64 CFConvertFloat64SwappedToHost(CFSwappedFloat64 swapped) {
    Float64 value;
    OSWriteBigInt64(&value, 0, swapped.v);
    return value;
}

#define CFConvertDoubleHostToSwapped CFConvertFloat64HostToSwapped
#define CFConvertDoubleSwappedToHost CFConvertFloat64SwappedToHost

#endif
