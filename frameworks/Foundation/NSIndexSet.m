// Searches of an index set. A concurrent search may be serial, and is.

#import "overriding.h"

typedef BOOL (^Test)(NSUInteger index, BOOL *stop);

static const NSRange everywhere = {0, NSNotFound};

@implementation NSIndexSet (Darwin)

+ (void)load {
    OBJRT_WRAP(self, enumerateRangesInRange:options:usingBlock:);
}

// Base 1.31 gives whole ranges, even those that lie partly or wholly outside.
- (void)objrt_enumerateRangesInRange:(NSRange)bounds
                             options:(NSEnumerationOptions)options
                          usingBlock:(void (^)(NSRange, BOOL *))block {
    [self objrt_enumerateRangesInRange:bounds options:options usingBlock:^(NSRange range, BOOL *stop) {
        NSRange inside = NSIntersectionRange(range, bounds);
        if (inside.length) block(inside, stop);
    }];
}

- (NSUInteger)indexPassingTest:(Test)test {
    return [self indexInRange:everywhere options:0 passingTest:test];
}

- (NSUInteger)indexWithOptions:(NSEnumerationOptions)options passingTest:(Test)test {
    return [self indexInRange:everywhere options:options passingTest:test];
}

- (NSUInteger)indexInRange:(NSRange)range options:(NSEnumerationOptions)options passingTest:(Test)test {
    __block NSUInteger found = NSNotFound;
    if (!range.length) return found;
    [self enumerateIndexesInRange:range options:options & NSEnumerationReverse
                       usingBlock:^(NSUInteger i, BOOL *stop) {
                           if (test(i, stop)) found = i, *stop = YES;
                       }];
    return found;
}

- (NSIndexSet *)indexesPassingTest:(Test)test {
    return [self indexesInRange:everywhere options:0 passingTest:test];
}

- (NSIndexSet *)indexesWithOptions:(NSEnumerationOptions)options passingTest:(Test)test {
    return [self indexesInRange:everywhere options:options passingTest:test];
}

- (NSIndexSet *)indexesInRange:(NSRange)range options:(NSEnumerationOptions)options passingTest:(Test)test {
    NSMutableIndexSet *found = [NSMutableIndexSet indexSet];
    [self indexInRange:range options:options passingTest:^BOOL(NSUInteger i, BOOL *stop) {
        if (test(i, stop)) [found addIndex:i];
        return NO;
    }];
    return found;
}

@end
