// Integers in property lists, and so in keyed archives. In binary, Apple's take 16 bytes above INT64_MAX.
// Base 1.31 writes 8, which are read as a negative number, and refuses to read 16. In XML it reads no
// more than INT64_MAX, no hexadecimal and no sign after a space, and takes any other text for a number.

#import "overriding.h"

typedef struct __attribute__((packed)) {
    uint8_t marker;
    uint64_t high, low;  // Big-endian.
} WideInteger;

enum { WIDE_MARKER = 0x14 };

@interface GSBinaryPLGenerator : NSObject
- (void)storeNumber:(NSNumber *)number;
@end

@implementation GSBinaryPLGenerator (Darwin)

+ (void)load {
    OBJRT_WRAP(self, storeNumber:);
}

- (void)objrt_storeNumber:(NSNumber *)number {
    if (!strchr("LQ", *number.objCType) || number.unsignedLongLongValue <= INT64_MAX)
        return [self objrt_storeNumber:number];
    WideInteger wide = {WIDE_MARKER, 0, NSSwapHostLongLongToBig(number.unsignedLongLongValue)};
    [*(NSMutableData **)objrt_ivar(self, "dest") appendBytes:&wide length:sizeof wide];
}

@end

@interface GSBinaryPLParser : NSObject
- (unsigned)offsetForIndex:(unsigned)index;
@end

@implementation GSBinaryPLParser (Darwin)

+ (void)load {
    OBJRT_WRAP(self, objectAtIndex:);
}

- (id)objrt_objectAtIndex:(NSUInteger)index {
    NSData *data = *(id *)objrt_ivar(self, "data");
    NSUInteger offset = [self offsetForIndex:(unsigned)index];
    if (offset + sizeof(WideInteger) <= data.length) {
        const WideInteger *wide = data.bytes + offset;
        if (wide->marker == WIDE_MARKER && !wide->high) return @(NSSwapBigLongLongToHost(wide->low));
    }
    return [self objrt_objectAtIndex:index];
}

@end

// Nil if the text is no integer of 64 bits.
static NSNumber *integerOf(NSString *text) {
    const char *spaces = " \t\r\n", *at = text.UTF8String;
    at += strspn(at, spaces);
    BOOL negative = *at == '-';
    if (negative || *at == '+') at += 1 + strspn(at + 1, spaces);
    if (!isdigit((unsigned char)*at)) return nil;
    char *end;
    errno = 0;
    unsigned long long size = strtoull(at, &end, strncasecmp(at, "0x", 2) ? 10 : 16);
    if (errno || end[strspn(end, spaces)] || (negative && size > 1ull << 63)) return nil;
    return negative ? @((long long)-size) : @(size);
}

// Stands for the parser's text while it ends an integer, and answers what it asks of that.
@interface ObjrtIntegerText : NSObject {
@public
    NSNumber *number;
}
@end

@implementation ObjrtIntegerText

- (BOOL)hasPrefix:(NSString *)prefix {
    return [number.stringValue hasPrefix:prefix];
}

- (long long)longLongValue {
    return (long long)number.unsignedLongLongValue;
}

- (void)setString:(NSString *)__unused string {
}

@end

@interface GSXMLPListParser : NSObject
@end

@implementation GSXMLPListParser (Darwin)

+ (void)load {
    OBJRT_WRAP(self, parser:didEndElement:namespaceURI:qualifiedName:);
}

- (void)objrt_parser:(NSXMLParser *)parser
       didEndElement:(NSString *)name
        namespaceURI:(NSString *)space
       qualifiedName:(NSString *)qualified {
    if (![name isEqualToString:@"integer"])
        return [self objrt_parser:parser didEndElement:name namespaceURI:space qualifiedName:qualified];
    id *value = objrt_ivar(self, "value");
    NSMutableString *text = *value;
    NSNumber *number = integerOf(text);
    if (!number) return [parser abortParsing];
    ObjrtIntegerText *exact = [ObjrtIntegerText new];
    exact->number = number;
    *value = exact;
    @try {
        [self objrt_parser:parser didEndElement:name namespaceURI:space qualifiedName:qualified];
    } @finally {
        *value = text;
        [text setString:@""];
        [exact release];
    }
}

@end
