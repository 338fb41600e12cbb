// Strings, which are NSStrings. Indexes and lengths count UTF-16 code units.

#ifndef OBJRT_CFSTRING_H
#define OBJRT_CFSTRING_H

#include <CoreFoundation/CFArray.h>
#include <CoreFoundation/CFData.h>
#include <CoreFoundation/CFDictionary.h>
#include <CoreFoundation/CFLocale.h>

CF_EXTERN_C_BEGIN
CF_IMPLICIT_BRIDGING_ENABLED

typedef UInt32 CFStringEncoding;
#define kCFStringEncodingInvalidId 0xffffffffU
typedef CF_ENUM(CFStringEncoding, CFStringBuiltInEncodings) {
    kCFStringEncodingMacRoman = 0,
    kCFStringEncodingWindowsLatin1 = 0x0500,
    kCFStringEncodingISOLatin1 = 0x0201,
    kCFStringEncodingNextStepLatin = 0x0b01,
    kCFStringEncodingASCII = 0x0600,
    kCFStringEncodingUnicode = 0x0100,
    kCFStringEncodingUTF8 = 0x08000100,
    kCFStringEncodingNonLossyASCII = 0x0bff,
    kCFStringEncodingUTF16 = 0x0100,
    kCFStringEncodingUTF16BE = 0x10000100,
    kCFStringEncodingUTF16LE = 0x14000100,
    kCFStringEncodingUTF32 = 0x0c000100,
    kCFStringEncodingUTF32BE = 0x18000100,
    kCFStringEncodingUTF32LE = 0x1c000100
};

typedef CF_OPTIONS(CFOptionFlags, CFStringCompareFlags) {
    kCFCompareCaseInsensitive = 1,
    kCFCompareBackwards = 4,
    kCFCompareAnchored = 8,
    kCFCompareNonliteral = 16,
    kCFCompareNumerically = 64
};

CFTypeID CFStringGetTypeID(void);

// Those that decode bytes give NULL if the bytes are not of that encoding.
CFStringRef CFStringCreateWithCString(CFAllocatorRef, const char *text, CFStringEncoding);
CFStringRef CFStringCreateWithCStringNoCopy(CFAllocatorRef, const char *text, CFStringEncoding,
                                            CFAllocatorRef deallocator);
CFStringRef CFStringCreateWithBytes(CFAllocatorRef, const UInt8 *bytes, CFIndex size, CFStringEncoding,
                                    Boolean isExternal);
CFStringRef CFStringCreateWithBytesNoCopy(CFAllocatorRef, const UInt8 *bytes, CFIndex size, CFStringEncoding,
                                          Boolean isExternal, CFAllocatorRef deallocator);
CFStringRef CFStringCreateFromExternalRepresentation(CFAllocatorRef, CFDataRef data, CFStringEncoding);
CFStringRef CFStringCreateWithCharacters(CFAllocatorRef, const UniChar *characters, CFIndex length);
CFStringRef CFStringCreateWithSubstring(CFAllocatorRef, CFStringRef string, CFRange range);
CFStringRef CFStringCreateWithFormat(CFAllocatorRef, CFDictionaryRef options, CFStringRef format, ...);
CFStringRef CFStringCreateWithFormatAndArguments(CFAllocatorRef, CFDictionaryRef options, CFStringRef format,
                                                 va_list arguments);
CFStringRef CFStringCreateByCombiningStrings(CFAllocatorRef, CFArrayRef strings, CFStringRef separator);
CFArrayRef CFStringCreateArrayBySeparatingStrings(CFAllocatorRef, CFStringRef string, CFStringRef separator);
CFStringRef CFStringCreateCopy(CFAllocatorRef, CFStringRef string);
CFMutableStringRef CFStringCreateMutable(CFAllocatorRef, CFIndex capacity);
CFMutableStringRef CFStringCreateMutableCopy(CFAllocatorRef, CFIndex capacity, CFStringRef string);

CFIndex CFStringGetLength(CFStringRef string);
UniChar CFStringGetCharacterAtIndex(CFStringRef string, CFIndex index);
void CFStringGetCharacters(CFStringRef string, CFRange range, UniChar *buffer);
SInt32 CFStringGetIntValue(CFStringRef string);
double CFStringGetDoubleValue(CFStringRef string);

// The string's own storage, if it is a literal of that form. Otherwise NULL: copy the text out then.
const char *CFStringGetCStringPtr(CFStringRef string, CFStringEncoding);
const UniChar *CFStringGetCharactersPtr(CFStringRef string);
Boolean CFStringGetCString(CFStringRef string, char *buffer, CFIndex size, CFStringEncoding);
// Encodes whole characters while they fit, and gives how many code units that took. One that the encoding
// lacks becomes `lossByte`, or ends the work if that is zero. With no buffer, it only measures.
CFIndex CFStringGetBytes(CFStringRef string, CFRange range, CFStringEncoding, UInt8 lossByte,
                         Boolean isExternal, UInt8 *buffer, CFIndex size, CFIndex *used);
CFDataRef CFStringCreateExternalRepresentation(CFAllocatorRef, CFStringRef string, CFStringEncoding,
                                               UInt8 lossByte);
CFIndex CFStringGetMaximumSizeForEncoding(CFIndex length, CFStringEncoding);

CFStringEncoding CFStringGetSystemEncoding(void);
unsigned long CFStringConvertEncodingToNSStringEncoding(CFStringEncoding);
CFStringEncoding CFStringConvertNSStringEncodingToEncoding(unsigned long encoding);
CFStringRef CFStringConvertEncodingToIANACharSetName(CFStringEncoding);
CFStringEncoding CFStringConvertIANACharSetNameToEncoding(CFStringRef name);

CFComparisonResult CFStringCompare(CFStringRef first, CFStringRef second, CFStringCompareFlags);
CFComparisonResult CFStringCompareWithOptions(CFStringRef first, CFStringRef second, CFRange rangeOfFirst,
                                              CFStringCompareFlags);
CFRange CFStringFind(CFStringRef string, CFStringRef sought, CFStringCompareFlags);
Boolean CFStringFindWithOptions(CFStringRef string, CFStringRef sought, CFRange within, CFStringCompareFlags,
                                CFRange *found);
Boolean CFStringHasPrefix(CFStringRef string, CFStringRef prefix);
Boolean CFStringHasSuffix(CFStringRef string, CFStringRef suffix);

void CFStringAppend(CFMutableStringRef string, CFStringRef other);
void CFStringAppendCharacters(CFMutableStringRef string, const UniChar *characters, CFIndex length);
void CFStringAppendCString(CFMutableStringRef string, const char *text, CFStringEncoding);
void CFStringAppendFormat(CFMutableStringRef string, CFDictionaryRef options, CFStringRef format, ...);
void CFStringInsert(CFMutableStringRef string, CFIndex index, CFStringRef other);
void CFStringDelete(CFMutableStringRef string, CFRange range);
void CFStringReplace(CFMutableStringRef string, CFRange range, CFStringRef other);
void CFStringReplaceAll(CFMutableStringRef string, CFStringRef other);
CFIndex CFStringFindAndReplace(CFMutableStringRef string, CFStringRef sought, CFStringRef other,
                               CFRange within, CFStringCompareFlags);
void CFStringTrimWhitespace(CFMutableStringRef string);
void CFStringLowercase(CFMutableStringRef string, CFLocaleRef locale);
void CFStringUppercase(CFMutableStringRef string, CFLocaleRef locale);
void CFStringCapitalize(CFMutableStringRef string, CFLocaleRef locale);

// The transform is one of these, or any of ICU's. A range, if there is one, gets its new length.
Boolean CFStringTransform(CFMutableStringRef string, CFRange *range, CFStringRef transform, Boolean reverse);
extern const CFStringRef kCFStringTransformStripCombiningMarks, kCFStringTransformStripDiacritics,
    kCFStringTransformToLatin, kCFStringTransformMandarinLatin, kCFStringTransformFullwidthHalfwidth;

// For reading a range of a string one character after another.
typedef struct {
    UniChar buffer[64];
    CFStringRef theString;
    CFRange rangeToBuffer;
    CFIndex bufferedRangeStart, bufferedRangeEnd;
} CFStringInlineBuffer;

void CFStringInitInlineBuffer(CFStringRef string, CFStringInlineBuffer *buffer, CFRange range);
// The index counts from the start of the range. Outside the range, the character is zero.
UniChar CFStringGetCharacterFromInlineBuffer(CFStringInlineBuffer *buffer, CFIndex index);

CF_INLINE Boolean CFStringIsSurrogateHighCharacter(UniChar unit) { return (unit & 0xfc00) == 0xd800; }
CF_INLINE Boolean CFStringIsSurrogateLowCharacter(UniChar unit) { return (unit & 0xfc00) == 0xdc00; }
CF_INLINE UTF32Char CFStringGetLongCharacterForSurrogatePair(UniChar high, UniChar low) {
    return 0x10000u + ((high & 0x3ffu) << 10) + (low & 0x3ffu);
}

CF_IMPLICIT_BRIDGING_DISABLED
CF_EXTERN_C_END

#endif
