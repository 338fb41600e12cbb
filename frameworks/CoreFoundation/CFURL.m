// Percent escapes.

#import "bridge.h"

static bool has(CFStringRef characters, NSString *character) {
    return characters && CFStringFind(characters, (CFStringRef)character, 0).length;
}

// A code point, of one code unit or two.
static NSString *character_at(NSString *text, NSUInteger index) {
    bool isPair = CFStringIsSurrogateHighCharacter([text characterAtIndex:index]) && index + 1 < text.length;
    return [text substringWithRange:NSMakeRange(index, 1 + isPair)];
}

static NSString *escaped(NSString *character, CFStringEncoding encoding) {
    UInt8 bytes[16];
    CFIndex size;
    CFRange all = {0, character.length};
    if (!CFStringGetBytes((CFStringRef)character, all, encoding, 0, false, bytes, sizeof bytes, &size))
        return nil;
    NSMutableString *escapes = [NSMutableString string];
    for (CFIndex i = 0; i < size; i++) [escapes appendFormat:@"%%%02X", bytes[i]];
    return escapes;
}

// The characters of RFC 2396.
static bool is_legal(unichar unit) {
    return unit && unit < 128 && (isalnum(unit) || strchr("!$&'()*+,-./:;=?@_~", unit));
}

CFStringRef CFURLCreateStringByAddingPercentEscapes(ALLOCATOR, CFStringRef string, CFStringRef leave,
                                                    CFStringRef escape, CFStringEncoding encoding) {
    if (!string) return NULL;
    @autoreleasepool {
        NSMutableString *result = [NSMutableString string];
        for (CFIndex index = 0; index < CFStringGetLength(string);) {
            NSString *character = character_at((id)string, index);
            index += character.length;
            bool stays =
                is_legal([character characterAtIndex:0]) ? !has(escape, character) : has(leave, character);
            if (!stays && !(character = escaped(character, encoding))) return NULL;
            [result appendString:character];
        }
        return (CFStringRef)[result copy];
    }
}

// Reads the escapes that follow one another from *index on. Gives nil if one is broken.
static NSString *unescaped(NSString *text, NSUInteger *index, CFStringEncoding encoding) {
    NSMutableData *bytes = [NSMutableData data];
    for (; *index < text.length && [text characterAtIndex:*index] == '%'; *index += 3) {
        if (*index + 3 > text.length) return nil;
        unichar high = [text characterAtIndex:*index + 1], low = [text characterAtIndex:*index + 2];
        if (high > 127 || low > 127 || !isxdigit(high) || !isxdigit(low)) return nil;
        UInt8 byte = strtol((char[]){high, low, 0}, NULL, 16);
        [bytes appendBytes:&byte length:1];
    }
    return CFBridgingRelease(CFStringCreateWithBytes(NULL, bytes.bytes, bytes.length, encoding, false));
}

CFStringRef CFURLCreateStringByReplacingPercentEscapesUsingEncoding(ALLOCATOR, CFStringRef string,
                                                                    CFStringRef leave,
                                                                    CFStringEncoding encoding) {
    if (!string || !leave) return CFStringCreateCopy(NULL, string);
    @autoreleasepool {
        NSString *text = (id)string;
        NSMutableString *result = [NSMutableString string];
        for (NSUInteger index = 0; index < text.length;) {
            unichar unit = [text characterAtIndex:index];
            if (unit != '%') {
                NSString *character = character_at(text, index);
                [result appendString:character];
                index += character.length;
                continue;
            }
            NSString *run = unescaped(text, &index, encoding);
            if (!run) return NULL;
            for (NSUInteger at = 0; at < run.length;) {
                NSString *character = character_at(run, at);
                at += character.length;
                [result appendString:has(leave, character) ? escaped(character, encoding) : character];
            }
        }
        return (CFStringRef)[result copy];
    }
}

CFStringRef CFURLCreateStringByReplacingPercentEscapes(ALLOCATOR, CFStringRef string, CFStringRef leave) {
    return CFURLCreateStringByReplacingPercentEscapesUsingEncoding(NULL, string, leave,
                                                                   kCFStringEncodingUTF8);
}
