// Base's weak collections, and its observers of notifications, lose each object as it dies.
#include "../counter.h"

enum { COUNT = 1000 };

@interface Counter (Listening)
@end
@implementation Counter (Listening)
- (void)hear:(NSNotification *)notification {
    ++*(int *)[[notification object] pointerValue];
}
@end

static NSPointerArray *array;
static NSHashTable *table;
static NSMapTable *by_key, *by_value;
static id objects[COUNT];

static void expect_members(NSUInteger alive) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    for (int i = 0; i < COUNT; i++) {
        NSNumber *index = [NSNumber numberWithInt:i];
        EXPECT([array pointerAtIndex:i] == objects[i] && [by_value objectForKey:index] == objects[i]);
        if (!objects[i]) continue;
        EXPECT([table containsObject:objects[i]] && [[by_key objectForKey:objects[i]] isEqual:index]);
    }
    EXPECT([[array allObjects] count] == alive && [[table allObjects] count] == alive);
    EXPECT([NSAllMapTableKeys(by_key) count] == alive);
    [pool release];
}

static void check_collections(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    array = [[NSPointerArray weakObjectsPointerArray] retain];
    table = [[NSHashTable weakObjectsHashTable] retain];
    by_key = [[NSMapTable weakToStrongObjectsMapTable] retain];
    by_value = [[NSMapTable strongToWeakObjectsMapTable] retain];
    for (int i = 0; i < COUNT; i++) {
        objects[i] = i % 3 ? [Counter new] : own_object();
        [array addPointer:objects[i]];
        [table addObject:objects[i]];
        [by_key setObject:[NSNumber numberWithInt:i] forKey:objects[i]];
        [by_value setObject:objects[i] forKey:[NSNumber numberWithInt:i]];
    }
    [pool release];
    expect_members(COUNT);

    for (int i = 0; i < COUNT; i += 2) objc_release(objects[i]), objects[i] = nil;
    EXPECT(deaths == COUNT / 2);
    expect_members(COUNT / 2);

    // The rest outlive the collections.
    pool = [NSAutoreleasePool new];
    [array removePointerAtIndex:0];
    [array insertPointer:objects[3] atIndex:0];
    EXPECT([array pointerAtIndex:0] == objects[3] && [array pointerAtIndex:1] == objects[1]);
    [array release], [table release], [by_key release], [by_value release];
    [pool release];
    for (int i = 1; i < COUNT; i += 2) objc_release(objects[i]);
    EXPECT(deaths == COUNT);
}

static void check_observers(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    NSNotificationCenter *center = [NSNotificationCenter defaultCenter];
    int heard = 0;
    Counter *observers[] = {[Counter new], [Counter new]};
    for (int i = 0; i < 2; i++) [center addObserver:observers[i] selector:@selector(hear:) name:@"N" object:nil];
    for (int left = 2; left >= 0; left--) {
        heard = 0;
        [center postNotificationName:@"N" object:[NSValue valueWithPointer:&heard]];
        EXPECT(heard == left);
        if (left) [observers[left - 1] release];
    }
    [pool release];
}

int main(void) {
    check_collections();
    check_observers();
    return 0;
}
