// Locales, which are NSLocales.

#ifndef OBJRT_CFLOCALE_H
#define OBJRT_CFLOCALE_H

#include <CoreFoundation/CFBase.h>

CF_EXTERN_C_BEGIN
CF_IMPLICIT_BRIDGING_ENABLED

typedef const struct CF_BRIDGED_TYPE(NSLocale) __CFLocale *CFLocaleRef;

CFTypeID CFLocaleGetTypeID(void);
CFLocaleRef CFLocaleCopyCurrent(void);
CFLocaleRef CFLocaleCreate(CFAllocatorRef, CFStringRef identifier);
CFStringRef CFLocaleGetIdentifier(CFLocaleRef locale);

CF_IMPLICIT_BRIDGING_DISABLED
CF_EXTERN_C_END

#endif
