// Code that gnustep-make builds for libobjc2 gets that runtime's types, and no other code does,
// whichever headers it includes.
#include <objc/capabilities.h>
#include <objc/hooks.h>
#include <objc/objc-api.h>
#include <objc/slot.h>

#define HAS_TYPE(value, ...) __builtin_types_compatible_p(__typeof__(value), __VA_ARGS__)

#ifdef GNUSTEP_RUNTIME
#if !defined(__GNUSTEP_RUNTIME__) || defined(__GNU_LIBOBJC__)
#error "Base would not take the runtime for libobjc2"
#endif
#ifndef __GNUSTEP_MSGSEND__
#error "code would look up each IMP, and not call objc_msgSend"
#endif
OBJC_PUBLIC void annotated(void) OBJC_NONPORTABLE OBJC_DEPRECATED;
_Static_assert(HAS_TYPE(BOOL, unsigned char), "BOOL");
_Static_assert(HAS_TYPE(IMP, id (*)(id, SEL, ...)), "IMP");
_Static_assert(HAS_TYPE(objc_msgSend, id(id, SEL, ...)), "objc_msgSend");
_Static_assert(HAS_TYPE(_objc_load_callback, void (*)(Class, struct objc_category *)), "callback");
#else
#ifdef __GNUSTEP_RUNTIME__
#error "a Base that GCC built would take the runtime for libobjc2"
#endif
_Static_assert(HAS_TYPE(BOOL, signed char), "BOOL");
_Static_assert(HAS_TYPE(IMP, void (*)(void)), "IMP");
_Static_assert(HAS_TYPE(objc_msgSend, void(void)), "objc_msgSend");
_Static_assert(HAS_TYPE(_objc_load_callback, void (*)(Class, const void *)), "callback");
#endif
