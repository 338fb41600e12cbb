// Dates, which are NSDates, and absolute times, which are seconds since the start of 2001 in UTC.

#ifndef OBJRT_CFDATE_H
#define OBJRT_CFDATE_H

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN
CF_IMPLICIT_BRIDGING_ENABLED

typedef double CFTimeInterval, CFAbsoluteTime;
typedef const struct CF_BRIDGED_TYPE(NSDate) __CFDate *CFDateRef;

extern const CFTimeInterval kCFAbsoluteTimeIntervalSince1970, kCFAbsoluteTimeIntervalSince1904;

CFAbsoluteTime CFAbsoluteTimeGetCurrent(void);

CFTypeID CFDateGetTypeID(void);
CFDateRef CFDateCreate(CFAllocatorRef, CFAbsoluteTime time);
CFAbsoluteTime CFDateGetAbsoluteTime(CFDateRef date);
CFTimeInterval CFDateGetTimeIntervalSinceDate(CFDateRef date, CFDateRef other);
CFComparisonResult CFDateCompare(CFDateRef first, CFDateRef second, void *context);

CF_IMPLICIT_BRIDGING_DISABLED
CF_EXTERN_C_END

#endif
