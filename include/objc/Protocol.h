// The class of protocols, for code that needs more than its name.

#if defined(__OBJC__) && !defined(__OBJC_GNUSTEP_RUNTIME_ABI__) && !defined(__NEXT_RUNTIME__) && \
    __has_include_next(<objc/Protocol.h>)
// GCC's own, which its other headers build on.
#include_next <objc/Protocol.h>
#elif !defined(OBJC_PROTOCOL_H)
#define OBJC_PROTOCOL_H

#include <objc/Object.h>

#ifdef __OBJC__
@interface Protocol : Object
@end
#endif

#endif
