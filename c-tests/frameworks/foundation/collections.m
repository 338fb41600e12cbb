// Searches give an object's own index, and pointer collections keep their items as their options say.
#import "expect.h"

static NSIndexSet *indexes(NSUInteger location, NSUInteger length) {
    return [NSIndexSet indexSetWithIndexesInRange:NSMakeRange(location, length)];
}

// An ordered set is given too: it has the same methods.
static void check_searches(NSArray *letters) {
    BOOL (^early)(id, NSUInteger, BOOL *) = ^BOOL(id letter, NSUInteger i, UNUSED BOOL *stop) {
        CHECK_SAME(letters[i], letter);
        return [letter compare:@"c"] == NSOrderedAscending;
    };
    for (NSEnumerationOptions options = 0; options < 4; options++) {
        CHECK_EQUAL([letters indexOfObjectWithOptions:options passingTest:early],
                    options >= NSEnumerationReverse);
        CHECK_SAME([letters indexesOfObjectsWithOptions:options passingTest:early], indexes(0, 2));
        CHECK_EQUAL([letters indexOfObjectAtIndexes:indexes(1, 3) options:options passingTest:early], 1);
        CHECK_EQUAL([letters indexOfObjectAtIndexes:indexes(2, 2) options:options passingTest:early],
                    NSNotFound);
        CHECK_SAME([letters indexesOfObjectsAtIndexes:indexes(1, 3) options:options passingTest:early],
                   indexes(1, 1));
    }
    NSMutableString *seen = [NSMutableString string];
    [letters enumerateObjectsAtIndexes:indexes(1, 3) options:NSEnumerationReverse
                            usingBlock:^(id letter, NSUInteger i, BOOL *stop) {
                                [seen appendFormat:@"%@%lu", letter, i];
                                *stop = i == 2;
                            }];
    CHECK_SAME(seen, @"d3c2");
    CHECK_RAISES(NSRangeException, [letters indexOfObjectAtIndexes:indexes(0, 9) options:0
                                                       passingTest:early]);
    [indexes(0, 9) enumerateRangesInRange:NSMakeRange(2, 3) options:0
                               usingBlock:^(NSRange range, UNUSED BOOL *stop) {
                                   CHECK(NSEqualRanges(range, NSMakeRange(2, 3)));
                               }];
}

static NSArray *all(id<NSFastEnumeration> items) {
    NSMutableArray *array = [NSMutableArray array];
    for (id item in items) [array addObject:item ?: NSNull.null];
    return array;
}

static void check_weak_hash_table(void) {
    NSHashTable *table = [NSHashTable weakObjectsHashTable], *copy;
    NSString *kept = @"kept".mutableCopy;
    @autoreleasepool {
        NSMutableArray *others = [NSMutableArray array];
        for (int i = 0; i < 100; i++) [others addObject:[NSObject new]], [table addObject:others[i]];
        [table addObject:kept], [table addObject:@"kept".mutableCopy];
        copy = table.copy;
        CHECK(all(copy).count == 101 && [copy isEqual:table] && [table member:@"kept"] == kept);
    }
    CHECK(table.count == 1 && table.anyObject == kept);
    CHECK_SAME(all(copy), @[ kept ]);
    CHECK_SAME(table.objectEnumerator.allObjects, @[ kept ]);
    CHECK_SAME(NSAllHashTableObjects(table), @[ kept ]);
    CHECK_SAME(table.setRepresentation, [NSSet setWithObject:kept]);
    [table minusHashTable:copy];
    CHECK(!table.count && copy.count == 1);
}

static void check_weak_map_table(NSMapTable *table, BOOL weakKey, BOOL weakValue) {
    id key = @"key".mutableCopy, value = [NSObject new];
    __weak id watchedKey, watchedValue;
    @autoreleasepool {
        id otherKey = [NSObject new], otherValue = [NSObject new];
        watchedKey = otherKey, watchedValue = otherValue;
        [table setObject:otherValue forKey:otherKey];
        [table setObject:otherValue forKey:key], [table setObject:value forKey:key];
        CHECK(all(table).count == 2 && table.objectEnumerator.allObjects.count == 2);
        CHECK_SAME(table.copy, table);
        CHECK([table.copy objectForKey:@"key"] == value && NSMapGet(table, @"key") == (__bridge void *)value);
    }
    @autoreleasepool {
        CHECK((watchedKey == nil) == weakKey && (watchedValue == nil) == weakValue);
        CHECK_EQUAL(table.count, weakKey || weakValue ? 1 : 2);
        [table removeObjectForKey:watchedKey];
        CHECK_SAME(all(table), @[ key ]);
        NSDictionary<id, id> *entries = table.dictionaryRepresentation;
        CHECK_SAME(entries, @{key : value});
    }
    CHECK(!watchedKey && !watchedValue);
    [table removeAllObjects];
    CHECK(!table.count && ![table objectForKey:key]);
}

static void check_pointer_arrays(void) {
    NSPointerArray *weak = [NSPointerArray weakObjectsPointerArray];
    id kept = [NSObject new];
    __weak id watched;
    @autoreleasepool {
        NSPointerArray *strong = [NSPointerArray strongObjectsPointerArray];
        id other = [NSObject new];
        watched = other;
        for (NSPointerArray *array in @[ weak, strong ]) {
            [array addPointer:(__bridge void *)kept], [array addPointer:NULL];
            [array insertPointer:(__bridge void *)other atIndex:1], [array addPointer:(__bridge void *)kept];
            CHECK_SAME(all(array.copy), @[ kept, other, NSNull.null, kept ]);
            CHECK_SAME(array.copy, array);
        }
    }
    CHECK(!watched && weak.count == 4 && ![weak pointerAtIndex:1]);
    [weak compact];
    CHECK_SAME(all(weak), @[ kept, kept ]);
    CHECK_RAISES(NSRangeException, [weak pointerAtIndex:2]);

    NSHashTable *unowned = [NSHashTable
        hashTableWithOptions:NSPointerFunctionsOpaqueMemory | NSPointerFunctionsObjectPointerPersonality];
    @autoreleasepool {
        id other = [NSObject new];
        [unowned addObject:watched = other];
    }
    CHECK(!watched);
}

static void check_archives(void) {
    NSString *kept = @"kept".mutableCopy, *lost = @"lost".mutableCopy;
    NSHashTable *weak = [NSHashTable weakObjectsHashTable];
    [weak addObject:kept], [weak addObject:lost];
    NSMapTable *map = [NSMapTable strongToStrongObjectsMapTable];
    [map setObject:kept forKey:@1];
    NSPointerArray *array = [NSPointerArray strongObjectsPointerArray];
    array.count = 1, [array addPointer:(__bridge void *)kept];
    NSData *data = [NSKeyedArchiver archivedDataWithRootObject:@[ weak, map, array ]];
    NSArray *copies = [NSKeyedUnarchiver unarchiveObjectWithData:data];
    CHECK_SAME(all(copies[0]), @[ kept ]);
    CHECK_SAME([copies[1] dictionaryRepresentation], @{@1 : kept});
    CHECK_SAME(copies[2], array);
}

// It has only the methods that Apple asks of a subclass, as protobuf's dictionaries do.
@interface Doubles : NSDictionary
@end

@implementation Doubles
- (NSUInteger)count { return 2; }
- (id)objectForKey:(NSNumber *)key { return @(key.intValue * 2); }
- (NSEnumerator *)keyEnumerator { return @[ @1, @2 ].objectEnumerator; }
@end

int main(void) {
    @autoreleasepool {
        check_searches(@[ @"a", @"b", @"c", @"d" ]);
        check_searches((id)[NSOrderedSet orderedSetWithArray:@[ @"a", @"b", @"c", @"d" ]]);
        check_weak_hash_table();
        check_weak_map_table([NSMapTable weakToStrongObjectsMapTable], YES, NO);
        check_weak_map_table([NSMapTable strongToWeakObjectsMapTable], NO, YES);
        check_weak_map_table([NSMapTable weakToWeakObjectsMapTable], YES, YES);
        check_weak_map_table([NSMapTable strongToStrongObjectsMapTable], NO, NO);
        check_pointer_arrays();
        check_archives();
        CHECK_SAME([Doubles new].allValues, @[ @2, @4 ]);
        CHECK_SAME(all([Doubles new]), @[ @1, @2 ]);
    }
}
