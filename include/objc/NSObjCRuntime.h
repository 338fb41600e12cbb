// NSInteger, NSUInteger and NS_DESIGNATED_INITIALIZER, without any class. This header and GNUstep
// Base's may be included in either order.

#ifndef OBJC_NSOBJCRUNTIME_H
#define OBJC_NSOBJCRUNTIME_H

#include <limits.h>
#include <objc/objc.h>

#ifndef NSINTEGER_DEFINED
#define NSINTEGER_DEFINED 1
typedef long NSInteger;
typedef unsigned long NSUInteger;
#define NSIntegerMin LONG_MIN
#define NSIntegerMax LONG_MAX
#define NSUIntegerMax ULONG_MAX
#endif

// Base defines this without asking, so the text here must be the same as there.
#ifndef NS_DESIGNATED_INITIALIZER
#if __has_attribute(objc_designated_initializer)
#define NS_DESIGNATED_INITIALIZER __attribute__((objc_designated_initializer))
#else
#define NS_DESIGNATED_INITIALIZER
#endif
#endif

#endif
