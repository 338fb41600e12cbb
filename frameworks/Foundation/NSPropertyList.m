// Integers above INT64_MAX in binary property lists, and so in keyed archives. Apple's take 16 bytes.
// Base 1.31 writes 8, which are read as a negative number, and refuses to read 16.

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
