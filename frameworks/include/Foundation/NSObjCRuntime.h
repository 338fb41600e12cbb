// Base's header of this name, which every other includes.
//
// Base bounds a dictionary's key type by `id<NSCopying>`, so `NSDictionary<id, NSString *>` would not
// compile. This takes the bound out of its declarations, which start `KeyT:` or `__covariant KeyT:`.

#include_next <Foundation/NSObjCRuntime.h>

// Base's raise for a name that is not ASCII. It is linked first, so ours need symbols of their own.
#if defined(__OBJC__) && !defined(OBJRT_FINDS_NAMES)
#define OBJRT_FINDS_NAMES
#ifdef __cplusplus
extern "C" {
#endif
GS_EXPORT SEL NSSelectorFromString(NSString *) __asm__("objrt_NSSelectorFromString");
GS_EXPORT Class NSClassFromString(NSString *) __asm__("objrt_NSClassFromString");
GS_EXPORT Protocol *NSProtocolFromString(NSString *) __asm__("objrt_NSProtocolFromString");
#ifdef __cplusplus
}
#endif
#endif

#if defined(__OBJC__) && defined(OBJRT_SECOND)
#define OBJRT_UNBOUND_NSDictionary___covariant , __covariant KeyT,
#define OBJRT_UNBOUND_NSDictionary_KeyT , KeyT,
#define OBJRT_UNBOUND_NSMutableDictionary_KeyT , KeyT,

#undef GS_GENERIC_CLASS
#define GS_GENERIC_CLASS(name, first, ...) \
    name<OBJRT_SECOND(OBJRT_UNBOUND_##name##_##first, first, ), ##__VA_ARGS__>
#endif
