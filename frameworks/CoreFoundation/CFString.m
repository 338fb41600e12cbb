// Strings as characters: making, reading, comparing and changing them.

#import "bridge.h"

CFTypeID CFStringGetTypeID(void) { return (CFTypeID)NSString.class; }

// Base 1.31's -initWithCharacters:length: would take a leading U+FEFF for a mark, and refuses half of a
// surrogate pair, which a caller that appends one code unit at a time has.
@interface ObjrtCharacters : NSString {
@public
    unichar *units;
    NSUInteger count;
}
@end

@implementation ObjrtCharacters

- (NSUInteger)length {
    return count;
}

- (unichar)characterAtIndex:(NSUInteger)index {
    check_range(CFRangeMake(index, 1), count);
    return units[index];
}

- (void)getCharacters:(unichar *)buffer range:(NSRange)range {
    check_range(CFRangeMake(range.location, range.length), count);
    memcpy(buffer, units + range.location, range.length * sizeof *units);
}

- (id)copyWithZone:(__unused NSZone *)zone {
    return [self retain];
}

- (void)dealloc {
    free(units);
    [super dealloc];
}

@end

CFStringRef CFStringCreateWithCharacters(ALLOCATOR, const UniChar *characters, CFIndex length) {
    if (!length) return CFSTR("");
    bool isMarked = *characters == 0xfeff || *characters == 0xfffe;
    NSString *plain = isMarked ? nil : [[NSString alloc] initWithCharacters:characters length:length];
    if (plain) return (CFStringRef)plain;
    ObjrtCharacters *string = [ObjrtCharacters alloc];
    string->units = memcpy(resize(NULL, length, sizeof *characters), characters, length * sizeof *characters);
    string->count = length;
    return (CFStringRef)string;
}

CFStringRef CFStringCreateWithSubstring(ALLOCATOR, CFStringRef string, CFRange range) {
    RETURN_OWNED([(id)string substringWithRange:ns_range(range)])
}

CFStringRef CFStringCreateWithFormatAndArguments(ALLOCATOR, CFDictionaryRef options, CFStringRef format,
                                                 va_list arguments) {
    @autoreleasepool {
        return (CFStringRef)[[NSString alloc] initWithFormat:(id)format locale:(id)options
                                                   arguments:arguments];
    }
}

CFStringRef CFStringCreateWithFormat(ALLOCATOR, CFDictionaryRef options, CFStringRef format, ...) {
    va_list arguments;
    va_start(arguments, format);
    CFStringRef string = CFStringCreateWithFormatAndArguments(NULL, options, format, arguments);
    va_end(arguments);
    return string;
}

CFStringRef CFStringCreateByCombiningStrings(ALLOCATOR, CFArrayRef strings, CFStringRef separator) {
    RETURN_OWNED([(id)strings componentsJoinedByString:(id)separator])
}

CFArrayRef CFStringCreateArrayBySeparatingStrings(ALLOCATOR, CFStringRef string, CFStringRef separator) {
    RETURN_OWNED([(id)string componentsSeparatedByString:(id)separator])
}

CFStringRef CFStringCreateCopy(ALLOCATOR, CFStringRef string) { return (CFStringRef)[(id)string copy]; }

CFMutableStringRef CFStringCreateMutable(ALLOCATOR, __unused CFIndex capacity) {
    return (CFMutableStringRef)[NSMutableString new];
}

CFMutableStringRef CFStringCreateMutableCopy(ALLOCATOR, __unused CFIndex capacity, CFStringRef string) {
    return (CFMutableStringRef)[(id)string mutableCopy];
}

CFIndex CFStringGetLength(CFStringRef string) { return [(NSString *)string length]; }
SInt32 CFStringGetIntValue(CFStringRef string) { return [(id)string intValue]; }
double CFStringGetDoubleValue(CFStringRef string) { return [(id)string doubleValue]; }

UniChar CFStringGetCharacterAtIndex(CFStringRef string, CFIndex index) {
    return [(id)string characterAtIndex:index];
}

void CFStringGetCharacters(CFStringRef string, CFRange range, UniChar *buffer) {
    [(id)string getCharacters:buffer range:ns_range(range)];
}

void CFStringInitInlineBuffer(CFStringRef string, CFStringInlineBuffer *buffer, CFRange range) {
    buffer->theString = string;
    buffer->rangeToBuffer = range;
    buffer->bufferedRangeStart = buffer->bufferedRangeEnd = 0;
}

UniChar CFStringGetCharacterFromInlineBuffer(CFStringInlineBuffer *buffer, CFIndex index) {
    CFRange whole = buffer->rangeToBuffer;
    if (index < 0 || index >= whole.length) return 0;
    if (index < buffer->bufferedRangeStart || index >= buffer->bufferedRangeEnd) {
        CFIndex room = sizeof buffer->buffer / sizeof(UniChar), start = index - index % room;
        CFRange part = {whole.location + start, MIN(room, whole.length - start)};
        CFStringGetCharacters(buffer->theString, part, buffer->buffer);
        buffer->bufferedRangeStart = start;
        buffer->bufferedRangeEnd = start + part.length;
    }
    return buffer->buffer[index - buffer->bufferedRangeStart];
}

// The flags have Foundation's values, except that a comparison here is literal by default.
static NSStringCompareOptions options_for(CFStringCompareFlags flags) {
    return (flags & ~kCFCompareNonliteral) | (flags & kCFCompareNonliteral ? 0 : NSLiteralSearch);
}

static CFRange all_of(CFStringRef string) { return CFRangeMake(0, CFStringGetLength(string)); }

CFComparisonResult CFStringCompareWithOptions(CFStringRef first, CFStringRef second, CFRange range,
                                              CFStringCompareFlags flags) {
    return (CFComparisonResult)[(id)first compare:(id)second options:options_for(flags)
                                            range:ns_range(range)];
}

CFComparisonResult CFStringCompare(CFStringRef first, CFStringRef second, CFStringCompareFlags flags) {
    return CFStringCompareWithOptions(first, second, all_of(first), flags);
}

Boolean CFStringFindWithOptions(CFStringRef string, CFStringRef sought, CFRange within,
                                CFStringCompareFlags flags, CFRange *found) {
    NSRange range = [(id)string rangeOfString:(id)sought options:options_for(flags) range:ns_range(within)];
    if (range.length && found) *found = CFRangeMake(range.location, range.length);
    return range.length > 0;
}

CFRange CFStringFind(CFStringRef string, CFStringRef sought, CFStringCompareFlags flags) {
    CFRange found = {kCFNotFound, 0};
    CFStringFindWithOptions(string, sought, all_of(string), flags, &found);
    return found;
}

Boolean CFStringHasPrefix(CFStringRef string, CFStringRef prefix) {
    return [(id)string hasPrefix:(id)prefix];
}
Boolean CFStringHasSuffix(CFStringRef string, CFStringRef suffix) {
    return [(id)string hasSuffix:(id)suffix];
}

void CFStringReplace(CFMutableStringRef string, CFRange range, CFStringRef other) {
    [(NSMutableString *)string replaceCharactersInRange:ns_range(range) withString:(id)other];
}

void CFStringReplaceAll(CFMutableStringRef string, CFStringRef other) {
    CFStringReplace(string, all_of(string), other);
}

void CFStringInsert(CFMutableStringRef string, CFIndex index, CFStringRef other) {
    CFStringReplace(string, CFRangeMake(index, 0), other);
}

void CFStringDelete(CFMutableStringRef string, CFRange range) { CFStringReplace(string, range, CFSTR("")); }
void CFStringAppend(CFMutableStringRef string, CFStringRef other) { [(id)string appendString:(id)other]; }

static void append_and_release(CFMutableStringRef string, CFStringRef other) {
    if (!other) return;
    CFStringAppend(string, other);
    CFRelease(other);
}

void CFStringAppendCharacters(CFMutableStringRef string, const UniChar *characters, CFIndex length) {
    append_and_release(string, CFStringCreateWithCharacters(NULL, characters, length));
}

void CFStringAppendCString(CFMutableStringRef string, const char *text, CFStringEncoding encoding) {
    append_and_release(string, CFStringCreateWithCString(NULL, text, encoding));
}

void CFStringAppendFormat(CFMutableStringRef string, CFDictionaryRef options, CFStringRef format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append_and_release(string, CFStringCreateWithFormatAndArguments(NULL, options, format, arguments));
    va_end(arguments);
}

CFIndex CFStringFindAndReplace(CFMutableStringRef string, CFStringRef sought, CFStringRef other,
                               CFRange within, CFStringCompareFlags flags) {
    return [(id)string replaceOccurrencesOfString:(id)sought
                                       withString:(id)other
                                          options:options_for(flags)
                                            range:ns_range(within)];
}

void CFStringTrimWhitespace(CFMutableStringRef string) {
    @autoreleasepool {
        NSCharacterSet *space = NSCharacterSet.whitespaceAndNewlineCharacterSet;
        [(NSMutableString *)string setString:[(id)string stringByTrimmingCharactersInSet:space]];
    }
}
