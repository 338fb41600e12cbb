// Locales, and the changes to a string that depend on a language or a script.

#import "bridge.h"

CFTypeID CFLocaleGetTypeID(void) { return (CFTypeID)NSLocale.class; }
CFLocaleRef CFLocaleCopyCurrent(void) { RETURN_OWNED(NSLocale.currentLocale) }
CFStringRef CFLocaleGetIdentifier(CFLocaleRef locale) { return (CFStringRef)[(id)locale localeIdentifier]; }

CFLocaleRef CFLocaleCreate(ALLOCATOR, CFStringRef identifier) {
    RETURN_OWNED([NSLocale localeWithLocaleIdentifier:(id)identifier])
}

static void map_case(CFMutableStringRef string, SEL mapping, CFLocaleRef locale) {
    @autoreleasepool {
        CFStringReplaceAll(string, (CFStringRef)[(id)string performSelector:mapping withObject:(id)locale]);
    }
}

void CFStringLowercase(CFMutableStringRef string, CFLocaleRef locale) {
    map_case(string, @selector(lowercaseStringWithLocale:), locale);
}

void CFStringUppercase(CFMutableStringRef string, CFLocaleRef locale) {
    map_case(string, @selector(uppercaseStringWithLocale:), locale);
}

void CFStringCapitalize(CFMutableStringRef string, CFLocaleRef locale) {
    map_case(string, @selector(capitalizedStringWithLocale:), locale);
}

const CFStringRef kCFStringTransformStripCombiningMarks = CFSTR("NFD; [:M:] Remove; NFC");
const CFStringRef kCFStringTransformStripDiacritics = CFSTR("NFD; [:Mn:] Remove; NFC");
const CFStringRef kCFStringTransformToLatin = CFSTR("Any-Latin");
const CFStringRef kCFStringTransformMandarinLatin = CFSTR("Han-Latin");
const CFStringRef kCFStringTransformFullwidthHalfwidth = CFSTR("Fullwidth-Halfwidth");

Boolean CFStringTransform(CFMutableStringRef string, CFRange *range, CFStringRef transform, Boolean reverse) {
    CFRange part = range ? *range : CFRangeMake(0, CFStringGetLength(string));
    @autoreleasepool {
        NSString *before = [(id)string substringWithRange:ns_range(part)];
        NSString *after = [before stringByApplyingTransform:(id)transform reverse:reverse];
        if (!after) return false;
        CFStringReplace(string, part, (CFStringRef)after);
        if (range) range->length = after.length;
        return true;
    }
}
