// Every way into a weak hash table, map table or pointer array gives its live objects, and no others.
#include "counter.h"

enum { COUNT = 40 };
static Counter *objects[COUNT];

static void fill(void) {
    deaths = 0;
    for (int i = 0; i < COUNT; i++) objects[i] = [Counter new], objects[i]->value = i;
}

static void kill_from(int first, int step) {
    for (int i = first; i < COUNT; i += step) [objects[i] release], objects[i] = nil;
}

// The objects are the odd ones, each once.
static void expect_odd(id found) {
    uint64_t seen = 0;
    int count = 0;
    for (Counter *object in found) {
        EXPECT(object == objects[[object value]]);
        seen |= 1ull << [object value], count++;
    }
    EXPECT(count == COUNT / 2 && seen == 0xAAAAAAAAAA);
}

#define POOLED(...)                                        \
    do {                                                   \
        NSAutoreleasePool *pool = [NSAutoreleasePool new]; \
        __VA_ARGS__;                                       \
        [pool release];                                    \
    } while (0)

#define EXPECT_RAISES(expected, ...)                           \
    do {                                                       \
        NSString *volatile raised = nil;                       \
        @try { __VA_ARGS__; }                                  \
        @catch (NSException *caught) { raised = [caught name]; } \
        EXPECT([raised isEqual:expected]);                     \
    } while (0)

static void check_hash_table(void) {
    NSHashTable *table, *copy, *c_copy;
    fill();
    POOLED({
        table = [[NSHashTable weakObjectsHashTable] retain];
        for (int i = 0; i < 2 * COUNT; i++) [table addObject:objects[i / 2]];
        copy = [table copy], c_copy = NSCopyHashTableWithZone(table, NULL);
    });
    kill_from(0, 2);
    EXPECT(deaths == COUNT / 2);
    POOLED({
        expect_odd(table), expect_odd(copy), expect_odd(c_copy);
        expect_odd([table objectEnumerator]), expect_odd([table allObjects]), expect_odd([table setRepresentation]);
        EXPECT([table count] == COUNT / 2 && [table isEqual:copy] && ((Counter *)[table anyObject])->value % 2);
        EXPECT([table member:objects[1]] == objects[1] && NSHashGet(table, objects[1]) == objects[1]);
        EXPECT(NSHashInsertIfAbsent(table, objects[1]) == objects[1]);
        EXPECT([NSStringFromHashTable(table) rangeOfString:[objects[1] description]].length);

        NSHashTable *strong = [NSCreateHashTable(NSObjectHashCallBacks, 0) autorelease];
        [strong unionHashTable:table];
        EXPECT([strong isEqual:table] && [table isEqual:strong]);
        expect_odd([NSCopyHashTableWithZone(strong, NULL) autorelease]);
        [copy removeObject:objects[1]];
        EXPECT(![copy containsObject:objects[1]] && ![table isEqual:copy] && [copy isSubsetOfHashTable:table]);
        EXPECT_RAISES(NSGenericException, for (id object in copy) [copy removeObject:object]);
        EXPECT([[[[[table class] alloc] initWithOptions:NSHashTableWeakMemory capacity:0] autorelease] count] == 0);
    });

    // Objects die while a loop goes on.
    POOLED({
        int rounds = 0;
        for (Counter *object in table) {
            kill_from(1, 2);
            EXPECT([object value] % 2 == 1 && [table count] == 1 && ++rounds == 1);
        }
    });
    POOLED(EXPECT(deaths == COUNT && ![table anyObject] && ![[table objectEnumerator] nextObject]));
    [table release], [copy release], [c_copy release];
}

static void check_map_table(NSPointerFunctionsOptions keys, NSPointerFunctionsOptions values) {
    NSMapTable *table = [[NSMapTable alloc] initWithKeyOptions:keys valueOptions:values capacity:0], *copy;
    id labels[COUNT];
    fill();
    POOLED({
        for (int i = 0; i < COUNT; i++) {
            labels[i] = [NSObject new];
            id key = keys ? objects[i] : labels[i], value = values ? objects[i] : labels[i];
            if (i % 3 == 0) [table setObject:labels[0] forKey:key], [table setObject:value forKey:key];
            if (i % 3 == 1) EXPECT(!NSMapInsertIfAbsent(table, key, value) && NSMapInsertIfAbsent(table, key, value) == key);
            if (i % 3 == 2) NSMapInsertKnownAbsent(table, key, value);
        }
        copy = NSCopyMapTableWithZone(table, NULL);
    });
    kill_from(0, 2);
    EXPECT(deaths == COUNT / 2);
    POOLED({
        if (keys) expect_odd(table), expect_odd(copy), expect_odd([table keyEnumerator]);
        if (values) expect_odd([table objectEnumerator]), expect_odd(NSAllMapTableValues([[table copy] autorelease]));
        EXPECT([[[table keyEnumerator] allObjects] count] == COUNT / 2 && NSCountMapTable(table) == COUNT / 2);
        EXPECT([table isEqual:copy]);

        id key = keys ? objects[1] : labels[1], value = values ? objects[1] : labels[1];
        void *found_key = NULL, *found_value = NULL;
        EXPECT([table objectForKey:key] == value && NSMapGet(table, key) == value);
        EXPECT(NSMapMember(table, key, &found_key, &found_value) && found_key == key && found_value == value);
        EXPECT_RAISES(NSInvalidArgumentException, NSMapInsertKnownAbsent(table, key, value));
        [copy setObject:objects[3] forKey:key];
        EXPECT(![table isEqual:copy]);
        [table removeObjectForKey:key];
        EXPECT(!NSMapMember(table, key, NULL, NULL) && [table count] == COUNT / 2 - 1);
        [table removeAllObjects];
        EXPECT([table count] == 0);
    });
    [table release], [copy release];
    kill_from(1, 2);
    EXPECT(deaths == COUNT);
    for (int i = 0; i < COUNT; i++) {
        EXPECT([labels[i] retainCount] == 1);
        [labels[i] release];
    }
}

// Values that are no objects, and the tables that hold nothing weak.
static void check_other_kinds(void) {
    NSPointerFunctionsOptions integers = NSPointerFunctionsOpaqueMemory | NSPointerFunctionsIntegerPersonality;
    NSMapTable *tables[] = {
        [[NSMapTable alloc] initWithKeyOptions:NSMapTableWeakMemory valueOptions:integers capacity:0],
        NSCreateMapTable(NSNonRetainedObjectMapKeyCallBacks, NSIntegerMapValueCallBacks, 0),
    };
    for (int i = 0; i < 2; i++) {
        void *value = NULL;
        POOLED({
            NSMapInsertKnownAbsent(tables[i], @"key", (void *)16);
            EXPECT(NSMapMember(tables[i], @"key", NULL, &value) && value == (void *)16);
        });
        [tables[i] release];
    }
}

static void check_pointer_array(void) {
    NSPointerArray *array = [[NSPointerArray alloc] initWithOptions:NSPointerFunctionsWeakMemory], *copy;
    fill();
    POOLED({
        for (int i = 1; i < COUNT; i++) [array addPointer:objects[i]];
        [array insertPointer:objects[0] atIndex:1];
        copy = [array copy];
    });
    kill_from(0, 2);
    POOLED({
        EXPECT(deaths == COUNT / 2 && [array count] == COUNT && ![array pointerAtIndex:1] && [array isEqual:copy]);
        expect_odd([copy allObjects]);
        [array compact];
        expect_odd(array);
        EXPECT([array pointerAtIndex:0] == objects[1] && ![array isEqual:copy]);
        [array replacePointerAtIndex:0 withPointer:objects[5]], [array removePointerAtIndex:1];
        [array setCount:2], [array setCount:3];
        EXPECT([array pointerAtIndex:0] == objects[5] && [array pointerAtIndex:1] == objects[5] && ![array pointerAtIndex:2]);
        EXPECT_RAISES(NSRangeException, [array pointerAtIndex:3]);
        EXPECT_RAISES(NSRangeException, [array insertPointer:objects[1] atIndex:4]);
    });
    [array release], [copy release];
    kill_from(1, 2);
    EXPECT(deaths == COUNT);
}

// A table that is only added to does not keep the values of its dead keys.
static void check_sweeping(void) {
    NSMapTable *table = [[NSMapTable alloc] initWithKeyOptions:NSMapTableWeakMemory valueOptions:0 capacity:0];
    deaths = 0;
    for (int i = 0; i < 1000; i++) POOLED([table setObject:[[Counter new] autorelease] forKey:[[NSObject new] autorelease]]);
    EXPECT(deaths > 900);
    [table release];
    EXPECT(deaths == 1000);
}

// A key whose weak value has gone leaves nothing behind when it is set again.
static void check_key_set_again(void) {
    NSMapTable *table = [[NSMapTable alloc] initWithKeyOptions:0 valueOptions:NSMapTableWeakMemory capacity:0];
    id key = [Counter new];
    for (int i = 0; i < COUNT; i++) {
        POOLED([table setObject:[[NSObject new] autorelease] forKey:key]);
        EXPECT([key retainCount] == 2);
    }
    [table release], [key release];
}

// Base asks for the value of each key that it enumerates, and another thread may let go of it meanwhile.
static void check_value_of_enumerated_key(void) {
    id value = [Counter new];
    POOLED({
        NSMapTable *table = [NSMapTable strongToWeakObjectsMapTable];
        [table setObject:value forKey:@"key"];
        id key = [[table keyEnumerator] nextObject];
        [value release];
        EXPECT([table objectForKey:key] == value);
    });
}

@interface Loaded : Counter
@end
@implementation Loaded
- (BOOL)retainWeakReference {
    value++;
    return [self retain] != nil;
}
@end

// Counting looks at the objects again only once one has died.
static void check_counting_again(void) {
    NSHashTable *table = [[NSHashTable alloc] initWithOptions:NSHashTableWeakMemory capacity:0];
    Loaded *kept = [Loaded new];
    [table addObject:kept];
    for (int round = 1; round <= 3; round++) {
        id other = [Counter new];
        [table addObject:other];
        EXPECT([table count] == 2);
        [other release];
        kept->value = 0;
        EXPECT([table count] == 1 && [table count] == 1 && kept->value == 1);
    }
    [table release], [kept release];
}

int main(void) {
    check_hash_table();
    check_map_table(NSMapTableWeakMemory, 0);
    check_map_table(0, NSMapTableWeakMemory);
    check_map_table(NSMapTableWeakMemory, NSMapTableWeakMemory);
    check_other_kinds();
    check_pointer_array();
    check_sweeping();
    check_key_set_again();
    check_counting_again();
    check_value_of_enumerated_key();
    return 0;
}
