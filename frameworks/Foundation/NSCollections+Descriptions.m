// Describes collections as Apple's Foundation does, with a member on each line. Base 1.31 uses one line.

#import "overriding.h"

static NSString *margin(NSUInteger level) {
    return [@"" stringByPaddingToLength:4 * level withString:@" " startingAtIndex:0];
}

static NSString *quotedUnlessAWord(NSString *text) {
    static const char specials[] = "\"\\\a\b\t\n\v\f", letters[] = "\"\\abtnvf";
    NSMutableData *escaped = [NSMutableData data];
    BOOL isWord = text.length > 0;
    for (NSUInteger i = 0, length = text.length; i < length; i++) {
        unichar c = [text characterAtIndex:i];
        BOOL isASCII = c && c < 0x80;
        const char *special = isASCII ? strchr(specials, c) : NULL;
        char piece[8] = {(char)c};
        if (special) snprintf(piece, sizeof piece, "\\%c", letters[special - specials]);
        if (!isASCII) snprintf(piece, sizeof piece, "\\U%04x", c);
        [escaped appendBytes:piece length:strlen(piece)];
        isWord = isWord && isASCII && isalnum(c);
    }
    [escaped increaseLengthBy:1];
    return isWord ? text : [NSString stringWithFormat:@"\"%s\"", (const char *)escaped.bytes];
}

// A collection brings a margin of its own, even in the middle of a line.
static NSString *describe(id member, id locale, NSUInteger level) {
    if ([member isProxy]) return quotedUnlessAWord([member description]);
    if ([member isKindOfClass:NSArray.class] || [member isKindOfClass:NSDictionary.class])
        return [(NSArray *)member descriptionWithLocale:locale indent:level];
    if ([member isKindOfClass:NSSet.class] || [member isKindOfClass:NSOrderedSet.class]) {
        NSArray *lines = [[member descriptionWithLocale:locale] componentsSeparatedByString:@"\n"];
        NSString *separator = [@"\n" stringByAppendingString:margin(level)];
        return [margin(level) stringByAppendingString:[lines componentsJoinedByString:separator]];
    }
    if ([member isKindOfClass:NSData.class]) return [member description];
    BOOL isLocalized = locale && [member respondsToSelector:@selector(descriptionWithLocale:)];
    return quotedUnlessAWord(isLocalized ? [member descriptionWithLocale:locale] : [member description]);
}

static NSString *listOf(NSArray *members, id locale, NSUInteger level) {
    NSMutableString *text = [NSMutableString stringWithFormat:@"%@(", margin(level)];
    NSString *separator = @"";
    for (id member in members) {
        [text appendFormat:@"%@\n%@%@", separator, margin(level + 1), describe(member, locale, level + 1)];
        separator = @",";
    }
    return [text stringByAppendingFormat:@"\n%@)", margin(level)];
}

@implementation NSArray (Descriptions)

- (NSString *)descriptionWithLocale:(id)locale indent:(NSUInteger)level {
    return listOf(self, locale, level);
}

@end

@implementation NSDictionary (Descriptions)

- (NSString *)descriptionWithLocale:(id)locale indent:(NSUInteger)level {
    NSArray *keys = self.allKeys;
    BOOL areStrings = YES;
    for (id key in keys) areStrings = areStrings && [key isKindOfClass:NSString.class];
    NSMutableString *text = [NSMutableString stringWithFormat:@"%@{\n", margin(level)];
    for (id key in areStrings ? [keys sortedArrayUsingSelector:@selector(compare:)] : keys)
        [text appendFormat:@"%@%@ = %@;\n", margin(level + 1), describe(key, locale, level + 1),
                           describe(self[key], locale, level + 1)];
    return [text stringByAppendingFormat:@"%@}", margin(level)];
}

@end

@implementation NSSet (Descriptions)

- (NSString *)descriptionWithLocale:(id)locale {
    return [NSString stringWithFormat:@"{%@}", listOf(self.allObjects, locale, 0)];
}

@end

@implementation NSOrderedSet (Descriptions)

- (NSString *)descriptionWithLocale:(id)locale {
    return [NSString stringWithFormat:@"{%@}", listOf(self.array, locale, 0)];
}

@end
