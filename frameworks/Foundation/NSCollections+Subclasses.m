// What Apple's dictionaries and sets derive from a subclass's primitive methods, and Base 1.31 leaves to
// the subclass. Base's own subclasses have their own.

#import "overriding.h"

// The state keeps the enumerator, which lives as long as the pool around the loop.
static NSUInteger enumerate(NSFastEnumerationState *state, id *objects, id collection, SEL enumerator) {
    if (!state->state) state->state = (unsigned long)[collection performSelector:enumerator];
    state->mutationsPtr = &state->state;
    state->itemsPtr = objects;
    return (objects[0] = [(id)state->state nextObject]) != nil;
}

@implementation NSDictionary (Subclasses)

- (NSEnumerator *)objectEnumerator {
    NSMutableArray *objects = [NSMutableArray array];
    for (id key in self.keyEnumerator) [objects addObject:[self objectForKey:key]];
    return objects.objectEnumerator;
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id[])keys
                                    count:(__unused NSUInteger)room {
    return enumerate(state, keys, self, @selector(keyEnumerator));
}

@end

@implementation NSSet (Subclasses)

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id[])objects
                                    count:(__unused NSUInteger)room {
    return enumerate(state, objects, self, @selector(objectEnumerator));
}

@end

@implementation NSMutableSet (Subclasses)

- (void)removeAllObjects {
    for (id object in self.allObjects) [self removeObject:object];
}

@end
