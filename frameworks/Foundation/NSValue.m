// Values in keyed archives, where Base 1.31 raises for every struct, values of addresses, and the
// type of a boolean.

#import "overriding.h"

// The types that hold no pointer and that Apple's Foundation archives.
static const char *archivableType(const char *type) {
    static const char *const types[] = {
        @encode(NSRange), @encode(NSPoint), @encode(NSSize), @encode(NSRect), @encode(NSEdgeInsets),
        "{CGAffineTransform=dddddd}", "{CGVector=dd}", "c", "C", "s", "S", "i", "I", "q", "Q", "f", "d", "B",
    };
    for (size_t i = 0; type && i < sizeof types / sizeof *types; i++)
        if (!strcmp(type, types[i])) return types[i];
    return NULL;
}

static NSUInteger sizeOf(const char *type) {
    NSUInteger size;
    NSGetSizeAndAlignment(type, &size, NULL);
    return size;
}

@implementation NSValue (Darwin)

+ (void)load {
    OBJRT_WRAP(self, encodeWithCoder:);
    OBJRT_WRAP(self, initWithCoder:);
}

- (void)objrt_encodeWithCoder:(NSCoder *)coder {
    if (!coder.allowsKeyedCoding) return [self objrt_encodeWithCoder:coder];
    const char *type = archivableType(self.objCType);
    if (!type)
        [NSException raise:NSInvalidArgumentException
                    format:@"a keyed archive cannot hold a %s", self.objCType];
    NSMutableData *bytes = [NSMutableData dataWithLength:sizeOf(type)];
    [self getValue:bytes.mutableBytes];
    [coder encodeObject:@(type) forKey:@"type"];
    [coder encodeBytes:bytes.bytes length:bytes.length forKey:@"bytes"];
}

- (id)objrt_initWithCoder:(NSCoder *)coder __attribute__((objc_method_family(init))) {
    if (!coder.allowsKeyedCoding) return [self objrt_initWithCoder:coder];
    const char *type = archivableType([[coder decodeObjectOfClass:NSString.class forKey:@"type"] UTF8String]);
    NSUInteger length;
    const void *bytes = [coder decodeBytesForKey:@"bytes" returnedLength:&length];
    [self release];
    if (!type || length != sizeOf(type))
        [NSException raise:NSInvalidUnarchiveOperationException format:@"an archived value is corrupt"];
    return [[NSValue valueWithBytes:bytes objCType:type] retain];
}

@end

@interface GSPlaceholderValue : NSValue
@end

// An unarchiver retains what `alloc` gave it. This object lives for ever, but Base 1.31 logs a warning.
@implementation GSPlaceholderValue (Darwin)

- (id)retain {
    return self;
}

- (oneway void)release {
}

@end

@interface GSNonretainedObjectValue : NSValue
@end

// Apple's is only an address, which FMDB reads as a pointer. Base 1.31 sends `hash` and `isEqual:` to the
// object, which may have gone.
@implementation GSNonretainedObjectValue (Darwin)

- (void *)pointerValue {
    return self.nonretainedObjectValue;
}

- (NSUInteger)hash {
    return (NSUInteger)self.pointerValue;
}

- (BOOL)isEqualToValue:(NSValue *)other {
    return [other isKindOfClass:GSNonretainedObjectValue.class] && other.pointerValue == self.pointerValue;
}

@end

@interface GSPointerValue : NSValue
@end

@implementation GSPointerValue (Darwin)

- (id)nonretainedObjectValue {
    return self.pointerValue;
}

@end

@interface GSValue : NSValue
@end

@implementation GSValue (Darwin)

// Apple's equals a number with the same value. OCMock boxes the numbers that it expects in this way.
- (BOOL)isEqual:(id)other {
    const char *type = self.objCType;
    if (![other isKindOfClass:NSNumber.class] || !strchr("cCsSiIlLqQfd", *type)) return [super isEqual:other];
    long long bytes;
    [self getValue:&bytes];
    return [[[[NSNumber alloc] initWithBytes:&bytes objCType:type] autorelease] isEqual:other];
}

@end

@interface GSRangeValue : NSValue
@end

@implementation GSRangeValue (Darwin)

- (NSString *)description {
    NSRange range = self.rangeValue;
    return [NSString stringWithFormat:@"NSRange: {%lu, %lu}", range.location, range.length];
}

@end

@interface NSBoolNumber : NSNumber
@end

@implementation NSBoolNumber (Darwin)

// Base's BOOL is unsigned. Libraries compare this with the encoding of theirs, which is not.
- (const char *)objCType {
    return @encode(BOOL);
}

@end
