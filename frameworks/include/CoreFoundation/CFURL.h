// Percent escapes in URLs. For the rest, use NSURL.

#ifndef OBJRT_CFURL_H
#define OBJRT_CFURL_H

#include <CoreFoundation/CFString.h>

CF_EXTERN_C_BEGIN
CF_IMPLICIT_BRIDGING_ENABLED

typedef const struct CF_BRIDGED_TYPE(NSURL) __CFURL *CFURLRef;

// Escapes what a URL cannot hold, unless it is in `leave`, and what is in `escape`. Either may be NULL.
CFStringRef CFURLCreateStringByAddingPercentEscapes(CFAllocatorRef, CFStringRef string, CFStringRef leave,
                                                    CFStringRef escape, CFStringEncoding encoding);

// Replaces escapes, but not those of the characters in `leave`; if that is NULL, none. Gives NULL for a
// broken escape. The first function takes the bytes for UTF-8.
CFStringRef CFURLCreateStringByReplacingPercentEscapes(CFAllocatorRef, CFStringRef string, CFStringRef leave);
CFStringRef CFURLCreateStringByReplacingPercentEscapesUsingEncoding(CFAllocatorRef, CFStringRef string,
                                                                    CFStringRef leave, CFStringEncoding);

CF_IMPLICIT_BRIDGING_DISABLED
CF_EXTERN_C_END

#endif
