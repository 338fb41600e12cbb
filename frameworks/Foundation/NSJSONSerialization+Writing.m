// Writes JSON as Apple's Foundation does. Base 1.31 lays it out otherwise, has none of the later options,
// and writes text that is not JSON for a value that it does not know.

#import "overriding.h"

enum { MAX_DEPTH = 512 };

// A function that fails sets `problem` and returns NO. With no `text`, it only checks.
typedef struct {
    NSMutableData *text;
    NSJSONWritingOptions options;
    NSString *problem;
} Writer;

static BOOL writeValue(Writer *writer, id value, int depth);

static BOOL fail(Writer *writer, NSString *problem) {
    writer->problem = problem;
    return NO;
}

static BOOL put(Writer *writer, const char *text) {
    [writer->text appendBytes:text length:strlen(text)];
    return YES;
}

static void startLine(Writer *writer, int depth) {
    if (!(writer->options & NSJSONWritingPrettyPrinted)) return;
    put(writer, "\n");
    while (depth--) put(writer, "  ");
}

static BOOL writeString(Writer *writer, NSString *string) {
    static const char specials[] = "\"\\/\b\f\n\r\t", letters[] = "\"\\/bfnrt";
    NSData *data = [string dataUsingEncoding:NSUTF8StringEncoding];
    if (!data) return fail(writer, @"A string has half of a surrogate pair in JSON write");
    BOOL escapesSlash = !(writer->options & NSJSONWritingWithoutEscapingSlashes);
    const uint8_t *run = data.bytes, *end = run + data.length;
    put(writer, "\"");
    for (const uint8_t *c = run; c < end; c++) {
        if (*c >= ' ' && *c != '"' && *c != '\\' && !(*c == '/' && escapesSlash)) continue;
        const char *special = *c ? strchr(specials, *c) : NULL;
        char escape[8];
        snprintf(escape, sizeof escape, special ? "\\%c" : "\\u%04x",
                 special ? letters[special - specials] : *c);
        [writer->text appendBytes:run length:c - run];
        put(writer, escape);
        run = c + 1;
    }
    [writer->text appendBytes:run length:end - run];
    return put(writer, "\"");
}

static BOOL writeNumber(Writer *writer, NSNumber *number) {
    if (number == [NSNumber numberWithBool:YES]) return put(writer, "true");
    if (number == [NSNumber numberWithBool:NO]) return put(writer, "false");
    if (!isfinite(number.doubleValue))
        return fail(writer, @"Invalid number value (NaN or infinite) in JSON write");
    if ([number isKindOfClass:NSDecimalNumber.class] || !strchr("fd", *number.objCType))
        return put(writer, [number descriptionWithLocale:nil].UTF8String);
    return put(writer, [NSString stringWithFormat:@"%.17g", number.doubleValue].UTF8String);
}

static NSInteger compareKeys(id one, id other, __unused void *context) {
    return [one compare:other options:NSNumericSearch | NSCaseInsensitiveSearch] ?: [one compare:other];
}

// The members are an array's objects, or the dictionary's keys.
static BOOL writeMembers(Writer *writer, NSArray *members, NSDictionary *dictionary, int depth) {
    if (depth == MAX_DEPTH) return fail(writer, @"Too many nested arrays or dictionaries in JSON write");
    put(writer, dictionary ? "{" : "[");
    const char *separator = "";
    for (id member in members) {
        put(writer, separator), separator = ",";
        startLine(writer, depth + 1);
        if (!writeValue(writer, member, depth + 1)) return NO;
        if (!dictionary) continue;
        put(writer, writer->options & NSJSONWritingPrettyPrinted ? " : " : ":");
        if (!writeValue(writer, dictionary[member], depth + 1)) return NO;
    }
    if (!members.count) startLine(writer, 0);
    startLine(writer, depth);
    return put(writer, dictionary ? "}" : "]");
}

static BOOL writeValue(Writer *writer, id value, int depth) {
    if ([value isKindOfClass:NSArray.class]) return writeMembers(writer, value, nil, depth);
    if ([value isKindOfClass:NSDictionary.class]) {
        NSArray *keys = [value allKeys];
        for (id key in keys)
            if (![key isKindOfClass:NSString.class])
                return fail(writer, @"Invalid (non-string) key in JSON dictionary");
        if (writer->options & NSJSONWritingSortedKeys)
            keys = [keys sortedArrayUsingFunction:compareKeys context:NULL];
        return writeMembers(writer, keys, value, depth);
    }
    if (!depth && !(writer->options & NSJSONWritingFragmentsAllowed))
        return fail(writer, @"Invalid top-level type in JSON write");
    if ([value isKindOfClass:NSString.class]) return writeString(writer, value);
    if ([value isKindOfClass:NSNumber.class]) return writeNumber(writer, value);
    if ([value isKindOfClass:NSNull.class]) return put(writer, "null");
    return fail(writer, [NSString stringWithFormat:@"Invalid type in JSON write (%@)", [value class]]);
}

@implementation NSJSONSerialization (Writing)

+ (BOOL)isValidJSONObject:(id)object {
    return writeValue(&(Writer){0}, object, 0);
}

// Whatever cannot be written is the programmer's mistake, and raises.
+ (NSData *)dataWithJSONObject:(id)object
                       options:(NSJSONWritingOptions)options
                         error:(NSError **)__unused error {
    Writer writer = {[NSMutableData data], options, nil};
    if (!writeValue(&writer, object, 0))
        [NSException raise:NSInvalidArgumentException format:@"%@", writer.problem];
    return writer.text;
}

@end
