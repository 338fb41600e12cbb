/* Byte order: swaps, and loads and stores at any alignment. */

#ifndef OBJRT_DARWIN_LIBKERN_OSBYTEORDER_H
#define OBJRT_DARWIN_LIBKERN_OSBYTEORDER_H

#include <stdint.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "objrt runs only on little-endian CPUs"
#endif

enum { OSUnknownByteOrder, OSLittleEndian, OSBigEndian };

static __inline__ int32_t OSHostByteOrder(void) { return OSLittleEndian; }

/* Each of these is a constant expression if its argument is one. */
#define OSSwapInt16(value) ((uint16_t)__builtin_bswap16(value))
#define OSSwapInt32(value) ((uint32_t)__builtin_bswap32(value))
#define OSSwapInt64(value) ((uint64_t)__builtin_bswap64(value))

#define OSSwapConstInt16(value) OSSwapInt16(value)
#define OSSwapHostToBigInt16(value) OSSwapInt16(value)
#define OSSwapBigToHostInt16(value) OSSwapInt16(value)
#define OSSwapHostToLittleInt16(value) ((uint16_t)(value))
#define OSSwapLittleToHostInt16(value) ((uint16_t)(value))
#define OSSwapHostToBigConstInt16(value) OSSwapInt16(value)
#define OSSwapBigToHostConstInt16(value) OSSwapInt16(value)
#define OSSwapHostToLittleConstInt16(value) ((uint16_t)(value))
#define OSSwapLittleToHostConstInt16(value) ((uint16_t)(value))

#define OSSwapConstInt32(value) OSSwapInt32(value)
#define OSSwapHostToBigInt32(value) OSSwapInt32(value)
#define OSSwapBigToHostInt32(value) OSSwapInt32(value)
#define OSSwapHostToLittleInt32(value) ((uint32_t)(value))
#define OSSwapLittleToHostInt32(value) ((uint32_t)(value))
#define OSSwapHostToBigConstInt32(value) OSSwapInt32(value)
#define OSSwapBigToHostConstInt32(value) OSSwapInt32(value)
#define OSSwapHostToLittleConstInt32(value) ((uint32_t)(value))
#define OSSwapLittleToHostConstInt32(value) ((uint32_t)(value))

#define OSSwapConstInt64(value) OSSwapInt64(value)
#define OSSwapHostToBigInt64(value) OSSwapInt64(value)
#define OSSwapBigToHostInt64(value) OSSwapInt64(value)
#define OSSwapHostToLittleInt64(value) ((uint64_t)(value))
#define OSSwapLittleToHostInt64(value) ((uint64_t)(value))
#define OSSwapHostToBigConstInt64(value) OSSwapInt64(value)
#define OSSwapBigToHostConstInt64(value) OSSwapInt64(value)
#define OSSwapHostToLittleConstInt64(value) ((uint64_t)(value))
#define OSSwapLittleToHostConstInt64(value) ((uint64_t)(value))

/* OSReadBigInt32(base, offset), OSWriteBigInt32(base, offset, value), and their kin. */
#define OBJRT_ACCESSORS(Name, type, convert)                                                  \
    static __inline__ type OSRead##Name(const volatile void *base, uintptr_t offset) {        \
        type value;                                                                           \
        __builtin_memcpy(&value, (const char *)base + offset, sizeof value);                  \
        return convert(value);                                                                \
    }                                                                                         \
    static __inline__ void OSWrite##Name(volatile void *base, uintptr_t offset, type value) { \
        value = convert(value);                                                               \
        __builtin_memcpy((char *)base + offset, &value, sizeof value);                        \
    }
OBJRT_ACCESSORS(BigInt16, uint16_t, OSSwapBigToHostInt16)
OBJRT_ACCESSORS(LittleInt16, uint16_t, OSSwapLittleToHostInt16)
OBJRT_ACCESSORS(SwapInt16, uint16_t, OSSwapInt16)
OBJRT_ACCESSORS(BigInt32, uint32_t, OSSwapBigToHostInt32)
OBJRT_ACCESSORS(LittleInt32, uint32_t, OSSwapLittleToHostInt32)
OBJRT_ACCESSORS(SwapInt32, uint32_t, OSSwapInt32)
OBJRT_ACCESSORS(BigInt64, uint64_t, OSSwapBigToHostInt64)
OBJRT_ACCESSORS(LittleInt64, uint64_t, OSSwapLittleToHostInt64)
OBJRT_ACCESSORS(SwapInt64, uint64_t, OSSwapInt64)
#undef OBJRT_ACCESSORS

#endif
