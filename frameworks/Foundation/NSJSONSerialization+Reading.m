// Reads JSON as Apple's Foundation does. Base 1.31 makes every number a double, which rounds large
// integers, takes text that is not JSON, and has no limit on depth.

#import <float.h>
#import <locale.h>

#import "errors.h"
#import "overriding.h"

enum { MAX_DEPTH = 512 };
static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

// The text is UTF-8, with a zero after its end. A function that fails sets `problem` and returns nil.
typedef struct {
    const char *at, *end;
    NSJSONReadingOptions options;
    NSString *problem;
} Reader;

static id readValue(Reader *reader, int depth);

static id fail(Reader *reader, NSString *problem) {
    if (!reader->problem) reader->problem = reader->at == reader->end ? @"Unexpected end of data" : problem;
    return nil;
}

static void skipSpace(Reader *reader) { reader->at += strspn(reader->at, " \t\r\n"); }

static BOOL take(Reader *reader, const char *word) {
    if (strncmp(reader->at, word, strlen(word))) return NO;
    reader->at += strlen(word);
    return YES;
}

static size_t takeDigits(Reader *reader) {
    size_t count = strspn(reader->at, "0123456789");
    reader->at += count;
    return count;
}

static double doubleOf(const char *text) {
    static locale_t plain;
    static dispatch_once_t once;
    dispatch_once(&once, ^{ plain = newlocale(LC_ALL_MASK, "C", NULL); });
    return strtod_l(text, NULL, plain);
}

static id readNumber(Reader *reader) {
    const char *start = reader->at;
    BOOL negative = take(reader, "-");
    size_t whole = take(reader, "0") ?: takeDigits(reader);
    if (!whole || isdigit((unsigned char)*reader->at)) return fail(reader, @"Invalid number");
    const char *integerEnd = reader->at;
    if (take(reader, ".") && !takeDigits(reader))
        return fail(reader, @"Number with no digits after its point");
    size_t digits = 0;
    for (const char *c = start + strspn(start, "-0."); c < reader->at; c++) digits += *c != '.';
    if (take(reader, "e") || take(reader, "E")) {
        if (!take(reader, "+")) take(reader, "-");
        if (!takeDigits(reader)) return fail(reader, @"Number with no digits in its exponent");
    }
    if (reader->at == integerEnd) {
        errno = 0;
        long long integer = strtoll(start, NULL, 10);
        if (!errno) return @(integer);
        errno = 0;
        unsigned long long large = strtoull(start, NULL, 10);
        if (!errno && !negative) return @(large);
    }
    if (digits > DBL_DECIMAL_DIG) {
        NSString *text = [[NSString alloc] initWithBytes:start length:reader->at - start
                                                encoding:NSASCIIStringEncoding];
        NSDecimalNumber *exact = [NSDecimalNumber decimalNumberWithString:[text autorelease] locale:nil];
        if (exact.decimalValue.validNumber) return exact;
    }
    double value = doubleOf(start);
    return isfinite(value) ? @(value) : fail(reader, @"Number out of range");
}

// The code unit of a \u escape, or -1.
static int takeUnit(Reader *reader) {
    char digits[5] = {0};
    if (!take(reader, "\\u")) return -1;
    for (int i = 0; i < 4; i++) {
        if (!isxdigit((unsigned char)*reader->at)) return -1;
        digits[i] = *reader->at++;
    }
    return (int)strtol(digits, NULL, 16);
}

// Appends the UTF-8 that an escape stands for.
static BOOL takeEscape(Reader *reader, NSMutableData *bytes) {
    static const char letters[] = "\"\\/bfnrt", meanings[] = "\"\\/\b\f\n\r\t";
    const char *letter = reader->at[1] ? strchr(letters, reader->at[1]) : NULL;
    if (letter) {
        reader->at += 2;
        [bytes appendBytes:&meanings[letter - letters] length:1];
        return YES;
    }
    int code = takeUnit(reader);
    if (code < 0 || (code & 0xFC00) == 0xDC00) return NO;
    if ((code & 0xFC00) == 0xD800) {
        int low = takeUnit(reader);
        if ((low & 0xFC00) != 0xDC00) return NO;
        code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
    }
    int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    uint8_t encoded[4] = {(uint8_t)"\x00\xC0\xE0\xF0"[more] | code >> 6 * more};
    for (int i = 1; i <= more; i++) encoded[i] = 0x80 | (code >> 6 * (more - i) & 0x3F);
    [bytes appendBytes:encoded length:more + 1];
    return YES;
}

static id stringOf(Class cls, const char *bytes, NSUInteger length) {
    if (length < 3 || memcmp(bytes, BYTE_ORDER_MARK, 3))
        return [[[cls alloc] initWithBytes:bytes length:length encoding:NSUTF8StringEncoding] autorelease];
    // Base would take this character for a mark, and drop it.
    NSMutableData *padded = [NSMutableData dataWithBytes:" " length:1];
    [padded appendBytes:bytes length:length];
    NSMutableString *string = stringOf(NSMutableString.class, padded.bytes, padded.length);
    [string deleteCharactersInRange:NSMakeRange(0, 1)];
    return cls == NSMutableString.class ? string : [[string copy] autorelease];
}

static id readString(Reader *reader, Class cls) {
    if (!take(reader, "\"")) return fail(reader, @"No string for a key");
    NSMutableData *unescaped = nil;
    const char *run;
    for (;;) {
        run = reader->at;
        while ((unsigned char)*reader->at >= ' ' && *reader->at != '"' && *reader->at != '\\') reader->at++;
        if (*reader->at == '\\' && !unescaped) unescaped = [NSMutableData data];
        [unescaped appendBytes:run length:reader->at - run];
        if (*reader->at == '"') break;
        if (*reader->at != '\\') return fail(reader, @"Unescaped control character");
        if (!takeEscape(reader, unescaped)) return fail(reader, @"Invalid escape sequence");
    }
    NSString *string =
        unescaped ? stringOf(cls, unescaped.bytes, unescaped.length) : stringOf(cls, run, reader->at - run);
    reader->at++;
    return string ?: fail(reader, @"Invalid UTF-8");
}

// Reads the members of an array or an object. Like Apple's, it takes a comma after the last.
static id readContainer(Reader *reader, int depth, BOOL isArray) {
    if (depth == MAX_DEPTH) return fail(reader, @"Too many nested arrays or dictionaries");
    const char *close = isArray ? "]" : "}";
    id container = isArray ? [NSMutableArray array] : [NSMutableDictionary dictionary];
    for (BOOL separated = YES; skipSpace(reader), !take(reader, close); separated = take(reader, ",")) {
        if (!separated) return fail(reader, isArray ? @"Badly formed array" : @"Badly formed object");
        NSString *key = nil;
        if (!isArray) {
            if (!(key = readString(reader, NSString.class))) return nil;
            skipSpace(reader);
            if (!take(reader, ":")) return fail(reader, @"No ':' after a key");
        }
        id value = readValue(reader, depth + 1);
        if (!value) return nil;
        isArray ? [container addObject:value] : [container setObject:value forKey:key];
        skipSpace(reader);
    }
    return reader->options & NSJSONReadingMutableContainers ? container : [[container copy] autorelease];
}

static id readValue(Reader *reader, int depth) {
    skipSpace(reader);
    if (*reader->at == '"')
        return readString(
            reader, reader->options & NSJSONReadingMutableLeaves ? NSMutableString.class : NSString.class);
    if (*reader->at == '-' || isdigit((unsigned char)*reader->at)) return readNumber(reader);
    if (take(reader, "[")) return readContainer(reader, depth, YES);
    if (take(reader, "{")) return readContainer(reader, depth, NO);
    if (take(reader, "true")) return [NSNumber numberWithBool:YES];
    if (take(reader, "false")) return [NSNumber numberWithBool:NO];
    if (take(reader, "null")) return NSNull.null;
    return fail(reader, @"Invalid value");
}

// JSON starts with ASCII, so a byte-order mark or the place of the zeros tells the encoding.
static NSData *asUTF8(NSData *data) {
    uint8_t b[4] = {1, 1, 1, 1};
    [data getBytes:b length:MIN(data.length, sizeof b)];
    NSStringEncoding encoding;
    if (!b[0] || (b[0] == 0xFE && b[1] == 0xFF))
        encoding = b[1] ? NSUTF16BigEndianStringEncoding : NSUTF32BigEndianStringEncoding;
    else if (!b[1] || (b[0] == 0xFF && b[1] == 0xFE))
        encoding = b[2] || b[3] ? NSUTF16LittleEndianStringEncoding : NSUTF32LittleEndianStringEncoding;
    else
        return data;
    NSString *text = [[[NSString alloc] initWithData:data encoding:encoding] autorelease];
    return [text dataUsingEncoding:NSUTF8StringEncoding] ?: data;
}

@implementation NSJSONSerialization (Reading)

+ (id)JSONObjectWithData:(NSData *)data options:(NSJSONReadingOptions)options error:(NSError **)error {
    if (!data) [NSException raise:NSInvalidArgumentException format:@"data parameter is nil"];
    NSMutableData *text = [NSMutableData dataWithData:asUTF8(data)];
    [text increaseLengthBy:1];
    const char *start = text.bytes;
    Reader reader = {start, start + text.length - 1, options, nil};
    take(&reader, BYTE_ORDER_MARK);
    skipSpace(&reader);
    if (*reader.at != '[' && *reader.at != '{' && !(options & NSJSONReadingFragmentsAllowed))
        fail(&reader, @"The text is no array or object, and fragments are not allowed,");
    id value = reader.problem ? nil : readValue(&reader, 0);
    if (value) skipSpace(&reader);
    if (value && reader.at == reader.end) return value;
    NSString *problem = reader.problem ?: @"Garbage at end";
    objrt_fail(error, NSPropertyListReadCorruptError,
               [NSString stringWithFormat:@"%@ around byte %ld.", problem, (long)(reader.at - start)]);
    return nil;
}

+ (id)JSONObjectWithStream:(NSInputStream *)stream
                   options:(NSJSONReadingOptions)options
                     error:(NSError **)error {
    NSMutableData *data = [NSMutableData data];
    uint8_t buffer[4096];
    NSInteger count;
    while ((count = [stream read:buffer maxLength:sizeof buffer]) > 0) [data appendBytes:buffer length:count];
    if (count == 0) return [self JSONObjectWithData:data options:options error:error];
    if (error) *error = stream.streamError;
    return nil;
}

@end
