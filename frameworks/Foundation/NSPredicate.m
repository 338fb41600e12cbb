// Base 1.31 retains a predicate's block, which leaves it on the stack.

#import "overriding.h"

@implementation NSPredicate (DarwinBlocks)

+ (void)load {
    OBJRT_WRAP(object_getClass(self), predicateWithBlock:);
}

+ (NSPredicate *)objrt_predicateWithBlock:(GSBlockPredicateBlock)block {
    return [self objrt_predicateWithBlock:[[block copy] autorelease]];
}

@end
