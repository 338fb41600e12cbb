// Searches of arrays and ordered sets. Base 1.31 gives a block the count of steps in place of the index,
// when it goes in reverse or through chosen indexes. A concurrent search may be serial, and is.

#import "overriding.h"

typedef NSEnumerationOptions Options;

// What arrays and ordered sets both have.
@protocol ObjrtSequence
- (NSUInteger)count;
- (id)objectAtIndex:(NSUInteger)index;
@end

static NSIndexSet *everyIndex(id<ObjrtSequence> sequence) {
    return [NSIndexSet indexSetWithIndexesInRange:NSMakeRange(0, sequence.count)];
}

static void checkIndexes(id<ObjrtSequence> sequence, NSIndexSet *indexes) {
    if (!indexes) [NSException raise:NSInvalidArgumentException format:@"the index set is nil"];
    if (indexes.count && indexes.lastIndex >= sequence.count)
        [NSException raise:NSRangeException
                    format:@"index %lu is beyond %lu objects", indexes.lastIndex, sequence.count];
}

static void enumerate(id sequence, NSIndexSet *indexes, Options options, GSEnumeratorBlock block) {
    checkIndexes(sequence, indexes);
    [indexes enumerateIndexesWithOptions:options usingBlock:^(NSUInteger i, BOOL *stop) {
        block([sequence objectAtIndex:i], i, stop);
    }];
}

static NSUInteger findOne(id sequence, NSIndexSet *indexes, Options options, GSPredicateBlock test) {
    checkIndexes(sequence, indexes);
    return [indexes
        indexWithOptions:options
             passingTest:^(NSUInteger i, BOOL *stop) { return test([sequence objectAtIndex:i], i, stop); }];
}

static NSIndexSet *findAll(id sequence, NSIndexSet *indexes, Options options, GSPredicateBlock test) {
    checkIndexes(sequence, indexes);
    return [indexes
        indexesWithOptions:options
               passingTest:^(NSUInteger i, BOOL *stop) { return test([sequence objectAtIndex:i], i, stop); }];
}

#define IMPLEMENT_SEARCHES(name)                                                                   \
    @implementation name (Searches)                                                                \
    - (void)enumerateObjectsAtIndexes:(NSIndexSet *)indexes                                        \
                              options:(Options)options                                             \
                           usingBlock:(GSEnumeratorBlock)block {                                   \
        enumerate(self, indexes, options, block);                                                  \
    }                                                                                              \
    - (NSUInteger)indexOfObjectWithOptions:(Options)options passingTest:(GSPredicateBlock)test {   \
        return findOne(self, everyIndex((id)self), options, test);                                 \
    }                                                                                              \
    - (NSUInteger)indexOfObjectAtIndexes:(NSIndexSet *)indexes                                     \
                                 options:(Options)options                                          \
                             passingTest:(GSPredicateBlock)test {                                  \
        return findOne(self, indexes, options, test);                                              \
    }                                                                                              \
    - (NSIndexSet *)indexesOfObjectsWithOptions:(Options)options                                   \
                                    passingTest:(GSPredicateBlock)test {                           \
        return findAll(self, everyIndex((id)self), options, test);                                 \
    }                                                                                              \
    - (NSIndexSet *)indexesOfObjectsAtIndexes:(NSIndexSet *)indexes                                \
                                      options:(Options)options                                     \
                                  passingTest:(GSPredicateBlock)test {                             \
        return findAll(self, indexes, options, test);                                              \
    }                                                                                              \
    @end

IMPLEMENT_SEARCHES(NSArray)
IMPLEMENT_SEARCHES(NSOrderedSet)
