// `Object`, the root class of GCC's runtime. New code uses <objc/NSObject.h>.

#if defined(__OBJC__) && !defined(__OBJC_GNUSTEP_RUNTIME_ABI__) && !defined(__NEXT_RUNTIME__) && \
    __has_include_next(<objc/Object.h>)
// GCC's own, which its other headers build on.
#include_next <objc/Object.h>
#elif !defined(OBJC_OBJECT_H)
#define OBJC_OBJECT_H

#include <objc/runtime.h>

#ifdef __OBJC__
__attribute__((objc_root_class))
@interface Object {
    Class isa;
}
- (Class)class;
- (BOOL)isEqual:(id)object;
@end
#endif

#endif
