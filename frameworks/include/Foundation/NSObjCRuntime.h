// Base's header of this name, which every other includes.
//
// Base bounds a dictionary's key type by `id<NSCopying>`, so `NSDictionary<id, NSString *>` would not
// compile. This takes the bound out of its declarations, which start `KeyT:` or `__covariant KeyT:`.

#include_next <Foundation/NSObjCRuntime.h>

#if defined(__OBJC__) && defined(OBJRT_SECOND)
#define OBJRT_UNBOUND_NSDictionary___covariant , __covariant KeyT,
#define OBJRT_UNBOUND_NSDictionary_KeyT , KeyT,
#define OBJRT_UNBOUND_NSMutableDictionary_KeyT , KeyT,

#undef GS_GENERIC_CLASS
#define GS_GENERIC_CLASS(name, first, ...) \
    name<OBJRT_SECOND(OBJRT_UNBOUND_##name##_##first, first, ), ##__VA_ARGS__>
#endif
