// Strings as bytes, and the names of encodings.

#import <GNUstepBase/GSMime.h>

#import "bridge.h"

// Foundation's number for any other encoding is CoreFoundation's with the top bit set.
static const struct {
    CFStringEncoding core;
    NSStringEncoding foundation;
} renumbered[] = {
    {kCFStringEncodingUTF8, NSUTF8StringEncoding},
    {kCFStringEncodingASCII, NSASCIIStringEncoding},
    {kCFStringEncodingUnicode, NSUnicodeStringEncoding},
    {kCFStringEncodingISOLatin1, NSISOLatin1StringEncoding},
    {kCFStringEncodingMacRoman, NSMacOSRomanStringEncoding},
    {kCFStringEncodingWindowsLatin1, NSWindowsCP1252StringEncoding},
    {kCFStringEncodingNextStepLatin, NSNEXTSTEPStringEncoding},
    {kCFStringEncodingNonLossyASCII, NSNonLossyASCIIStringEncoding},
    {0x0021, NSSymbolStringEncoding},
    {0x0202, NSISOLatin2StringEncoding},
    {0x0420, NSShiftJISStringEncoding},
    {0x0501, NSWindowsCP1250StringEncoding},
    {0x0502, NSWindowsCP1251StringEncoding},
    {0x0503, NSWindowsCP1253StringEncoding},
    {0x0504, NSWindowsCP1254StringEncoding},
    {0x0820, NSISO2022JPStringEncoding},
    {0x0920, NSJapaneseEUCStringEncoding},
};
enum { RENUMBERED = sizeof renumbered / sizeof *renumbered };
static const CFStringEncoding top_bit = 0x80000000;

unsigned long CFStringConvertEncodingToNSStringEncoding(CFStringEncoding encoding) {
    for (int i = 0; i < RENUMBERED; i++)
        if (renumbered[i].core == encoding) return renumbered[i].foundation;
    return encoding | top_bit;
}

CFStringEncoding CFStringConvertNSStringEncodingToEncoding(unsigned long encoding) {
    for (int i = 0; i < RENUMBERED; i++)
        if (renumbered[i].foundation == encoding) return renumbered[i].core;
    bool isNumbered = encoding & top_bit && encoding < kCFStringEncodingInvalidId;
    return isNumbered ? encoding & ~top_bit : kCFStringEncodingInvalidId;
}

CFStringEncoding CFStringGetSystemEncoding(void) {
    return CFStringConvertNSStringEncodingToEncoding(NSString.defaultCStringEncoding);
}

// Base 1.31 names an encoding that it does not know "utf-8".
CFStringRef CFStringConvertEncodingToIANACharSetName(CFStringEncoding encoding) {
    NSString *name = [GSMimeDocument charsetFromEncoding:CFStringConvertEncodingToNSStringEncoding(encoding)];
    return encoding == kCFStringEncodingUTF8 || ![name isEqual:@"utf-8"] ? (CFStringRef)name : NULL;
}

CFStringEncoding CFStringConvertIANACharSetNameToEncoding(CFStringRef name) {
    if (!name) return kCFStringEncodingInvalidId;
    @autoreleasepool {
        return CFStringConvertNSStringEncodingToEncoding([GSMimeDocument encodingFromCharset:(id)name]);
    }
}

// Without a mark, UTF-16 and UTF-32 are in the machine's byte order.
static CFStringEncoding unmarked(CFStringEncoding encoding) {
    if (encoding == kCFStringEncodingUTF16) return kCFStringEncodingUTF16LE;
    return encoding == kCFStringEncodingUTF32 ? kCFStringEncodingUTF32LE : encoding;
}

// The size of the mark that starts the encoding's external form.
static CFIndex mark_size(CFStringEncoding encoding) {
    return encoding == kCFStringEncodingUTF16 ? 2 : encoding == kCFStringEncodingUTF32 ? 4 : 0;
}

static const char little_mark[] = "\xff\xfe\0\0", big_mark[] = "\0\0\xfe\xff";

// Base 1.31 does not read UTF-32's mark. An external form without one is big-endian.
CFStringRef CFStringCreateWithBytes(ALLOCATOR, const UInt8 *bytes, CFIndex size, CFStringEncoding encoding,
                                    Boolean isExternal) {
    CFIndex mark = isExternal && size >= mark_size(encoding) ? mark_size(encoding) : 0;
    if (mark && memcmp(bytes, little_mark, mark)) {
        encoding = mark == 2 ? kCFStringEncodingUTF16BE : kCFStringEncodingUTF32BE;
        if (memcmp(bytes, &big_mark[4 - mark], mark)) mark = 0;
    }
    NSStringEncoding given = CFStringConvertEncodingToNSStringEncoding(unmarked(encoding));
    return (CFStringRef)[[NSString alloc] initWithBytes:bytes + mark length:size - mark encoding:given];
}

// A string may copy the bytes all the same, and free them at once.
CFStringRef CFStringCreateWithBytesNoCopy(ALLOCATOR, const UInt8 *bytes, CFIndex size,
                                          CFStringEncoding encoding, Boolean isExternal,
                                          CFAllocatorRef deallocator) {
    CFStringRef string = CFStringCreateWithBytes(NULL, bytes, size, encoding, isExternal);
    if (string && deallocator != kCFAllocatorNull) free((void *)bytes);
    return string;
}

CFStringRef CFStringCreateWithCString(ALLOCATOR, const char *text, CFStringEncoding encoding) {
    return CFStringCreateWithBytes(NULL, (const UInt8 *)text, strlen(text), encoding, false);
}

CFStringRef CFStringCreateWithCStringNoCopy(ALLOCATOR, const char *text, CFStringEncoding encoding,
                                            CFAllocatorRef deallocator) {
    return CFStringCreateWithBytesNoCopy(NULL, (const UInt8 *)text, strlen(text), encoding, false,
                                         deallocator);
}

CFStringRef CFStringCreateFromExternalRepresentation(ALLOCATOR, CFDataRef data, CFStringEncoding encoding) {
    return CFStringCreateWithBytes(NULL, CFDataGetBytePtr(data), CFDataGetLength(data), encoding, true);
}

// A literal, as Base 1.31 lays it out for clang. The low bits of its flags tell its form.
typedef struct {
    Class isa;
    uint32_t flags, length, size, hash;
    const void *text;
} Literal;
enum { ASCII_LITERAL = 0, UTF16_LITERAL = 2, FORM_BITS = 3 };

static const void *text_of_literal(CFStringRef string, unsigned form) {
    const Literal *literal = (const Literal *)string;
    bool isLiteral = object_getClass((id)string) == NSConstantString.class;
    return isLiteral && (literal->flags & FORM_BITS) == form ? literal->text : NULL;
}

const char *CFStringGetCStringPtr(CFStringRef string, CFStringEncoding encoding) {
    bool extendsASCII = encoding == kCFStringEncodingUTF8 || encoding == kCFStringEncodingASCII ||
                        encoding == kCFStringEncodingISOLatin1 || encoding == kCFStringEncodingMacRoman;
    return extendsASCII ? text_of_literal(string, ASCII_LITERAL) : NULL;
}

const UniChar *CFStringGetCharactersPtr(CFStringRef string) { return text_of_literal(string, UTF16_LITERAL); }

enum { LONGEST_CHARACTER = 12 };

// Gives the size of one code point's bytes, or zero if the encoding lacks it.
static CFIndex encode(const UniChar *units, CFIndex count, CFStringEncoding encoding, UInt8 *bytes) {
    if (encoding == kCFStringEncodingUTF8 && *units < 128) return *bytes = *units, 1;
    @autoreleasepool {
        NSString *character = CFBridgingRelease(CFStringCreateWithCharacters(NULL, units, count));
        NSData *data = [character dataUsingEncoding:CFStringConvertEncodingToNSStringEncoding(encoding)];
        [data getBytes:bytes length:LONGEST_CHARACTER];
        return MIN(data.length, (NSUInteger)LONGEST_CHARACTER);
    }
}

CFIndex CFStringGetBytes(CFStringRef string, CFRange range, CFStringEncoding encoding, UInt8 lossByte,
                         Boolean isExternal, UInt8 *buffer, CFIndex size, CFIndex *used) {
    check_range(range, CFStringGetLength(string));
    CFStringInlineBuffer reader;
    CFStringInitInlineBuffer(string, &reader, range);
    CFIndex written = isExternal ? mark_size(encoding) : 0, index = 0;
    if (buffer && size < written) written = range.length = 0;
    if (buffer) memcpy(buffer, little_mark, written);
    while (index < range.length) {
        UniChar units[] = {CFStringGetCharacterFromInlineBuffer(&reader, index),
                           CFStringGetCharacterFromInlineBuffer(&reader, index + 1)};
        CFIndex count =
            1 + (CFStringIsSurrogateHighCharacter(units[0]) && CFStringIsSurrogateLowCharacter(units[1]));
        UInt8 bytes[LONGEST_CHARACTER];
        CFIndex needed = encode(units, count, unmarked(encoding), bytes);
        if (!needed && lossByte) bytes[needed++] = lossByte;
        if (!needed || (buffer && needed > size - written)) break;
        if (buffer) memcpy(buffer + written, bytes, needed);
        written += needed;
        index += count;
    }
    if (used) *used = written;
    return index;
}

Boolean CFStringGetCString(CFStringRef string, char *buffer, CFIndex size, CFStringEncoding encoding) {
    if (size < 1) return false;
    CFRange all = {0, CFStringGetLength(string)};
    CFIndex used;
    bool fits =
        CFStringGetBytes(string, all, encoding, 0, false, (UInt8 *)buffer, size - 1, &used) == all.length;
    buffer[fits ? used : 0] = 0;
    return fits;
}

CFDataRef CFStringCreateExternalRepresentation(ALLOCATOR, CFStringRef string, CFStringEncoding encoding,
                                               UInt8 lossByte) {
    CFRange all = {0, CFStringGetLength(string)};
    CFIndex size;
    if (CFStringGetBytes(string, all, encoding, lossByte, true, NULL, 0, &size) < all.length) return NULL;
    UInt8 *bytes = resize(NULL, size, 1);
    CFStringGetBytes(string, all, encoding, lossByte, true, bytes, size, NULL);
    return CFDataCreateWithBytesNoCopy(NULL, bytes, size, kCFAllocatorMalloc);
}

static CFIndex most_bytes_for_a_unit(CFStringEncoding encoding) {
    switch (unmarked(encoding)) {
    case kCFStringEncodingASCII:
    case kCFStringEncodingISOLatin1:
    case kCFStringEncodingMacRoman:
    case kCFStringEncodingWindowsLatin1: return 1;
    case kCFStringEncodingUTF16BE:
    case kCFStringEncodingUTF16LE: return 2;
    case kCFStringEncodingUTF8: return 3;
    case kCFStringEncodingUTF32BE:
    case kCFStringEncodingUTF32LE: return 4;
    default: return LONGEST_CHARACTER;
    }
}

CFIndex CFStringGetMaximumSizeForEncoding(CFIndex length, CFStringEncoding encoding) {
    CFIndex size;
    return __builtin_mul_overflow(length, most_bytes_for_a_unit(encoding), &size) ? kCFNotFound : size;
}
