// UUIDs, which here are NSUUIDs.

#ifndef OBJRT_CFUUID_H
#define OBJRT_CFUUID_H

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN
CF_IMPLICIT_BRIDGING_ENABLED

typedef const struct CF_BRIDGED_TYPE(id) __CFUUID *CFUUIDRef;

typedef struct {
    UInt8 byte0, byte1, byte2, byte3, byte4, byte5, byte6, byte7;
    UInt8 byte8, byte9, byte10, byte11, byte12, byte13, byte14, byte15;
} CFUUIDBytes;

CFTypeID CFUUIDGetTypeID(void);
CFUUIDRef CFUUIDCreate(CFAllocatorRef);
// NULL if the string is not a UUID.
CFUUIDRef CFUUIDCreateFromString(CFAllocatorRef, CFStringRef string);
CFUUIDRef CFUUIDCreateFromUUIDBytes(CFAllocatorRef, CFUUIDBytes bytes);
CFStringRef CFUUIDCreateString(CFAllocatorRef, CFUUIDRef uuid);
CFUUIDBytes CFUUIDGetUUIDBytes(CFUUIDRef uuid);

CF_IMPLICIT_BRIDGING_DISABLED
CF_EXTERN_C_END

#endif
