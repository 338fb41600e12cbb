// Makes ordered sets of a range. Base 1.31 reads past the objects of the range, and lacks one of the
// class methods.

#import "overriding.h"

@implementation NSOrderedSet (Darwin)

- (instancetype)initWithArray:(NSArray *)array range:(NSRange)range copyItems:(BOOL)copies {
    return [self initWithArray:[array subarrayWithRange:range] copyItems:copies];
}

- (instancetype)initWithOrderedSet:(NSOrderedSet *)set range:(NSRange)range copyItems:(BOOL)copies {
    return [self initWithArray:set.array range:range copyItems:copies];
}

+ (instancetype)orderedSetWithOrderedSet:(NSOrderedSet *)set range:(NSRange)range copyItems:(BOOL)copies {
    return [[[self alloc] initWithOrderedSet:set range:range copyItems:copies] autorelease];
}

@end
