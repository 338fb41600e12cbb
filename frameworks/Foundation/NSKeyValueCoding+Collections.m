// The collections that stand for a key, and change it through its accessors. Base 1.31's go on reading a
// value that the setter has released, and leave some changes unannounced or announced without an end.

#import <objc/message.h>

#import "ObjrtKeyObservation.h"
#import "overriding.h"

#define SEND(object, selector, a, b) \
    ((void (*)(id, SEL, __typeof__(a), __typeof__(b)))objc_msgSend)(object, selector, a, b)

// The selector, if the object responds to it. `Key` in the name stands for the key.
static SEL accessor(id object, NSString *key, NSString *name) {
    SEL selector = objrt_selectorForKey(name, key);
    return [object respondsToSelector:selector] ? selector : NULL;
}

// Changes the collection in the key's ivar if there is no setter, and otherwise sets a changed copy.
static void changeWhole(id object, NSString *key, Class mutableClass, void (^change)(id)) {
    if (!accessor(object, key, @"setKey:") && [[object class] accessInstanceVariablesDirectly]) {
        Class cls = object_getClass(object);
        Ivar ivar = class_getInstanceVariable(cls, [@"_" stringByAppendingString:key].UTF8String)
                        ?: class_getInstanceVariable(cls, key.UTF8String);
        id held = ivar && *ivar_getTypeEncoding(ivar) == '@' ? object_getIvar(object, ivar) : nil;
        if ([held isKindOfClass:mutableClass]) return change(held);
    }
    id copy = [[[object valueForKey:key] mutableCopy] ?: [mutableClass new] autorelease];
    change(copy);
    [object setValue:copy forKey:key];
}

static void announce(id object, NSString *key, void (^will)(void), void (^change)(void), void (^did)(void)) {
    if (![[object class] automaticallyNotifiesObserversForKey:key]) return change();
    will();
    @try {
        change();
    } @catch (id thrown) {
        objrt_abandonChange(object, key);
        @throw;
    }
    did();
}

@interface ObjrtKeyArray : NSMutableArray {
  @public
    id object;
    NSString *key;
}
@end

@implementation ObjrtKeyArray

- (void)dealloc {
    [object release], [key release];
    [super dealloc];
}

- (NSUInteger)count {
    return [[object valueForKey:key] count];
}

- (id)objectAtIndex:(NSUInteger)index {
    return [[object valueForKey:key] ?: @[] objectAtIndex:index];
}

- (void)apply:(NSKeyValueChange)kind at:(NSIndexSet *)indexes with:(NSArray *)members {
    SEL insertOne = accessor(object, key, @"insertObject:inKeyAtIndex:");
    SEL insertMany = accessor(object, key, @"insertKey:atIndexes:");
    SEL removeOne = accessor(object, key, @"removeObjectFromKeyAtIndex:");
    SEL removeMany = accessor(object, key, @"removeKeyAtIndexes:");
    if (!(insertOne || insertMany) || !(removeOne || removeMany))
        return changeWhole(object, key, NSMutableArray.class, ^(NSMutableArray *array) {
            if (kind != NSKeyValueChangeInsertion) [array removeObjectsAtIndexes:indexes];
            if (kind != NSKeyValueChangeRemoval) [array insertObjects:members atIndexes:indexes];
        });

    NSEnumerator *next = members.objectEnumerator;
    if (kind == NSKeyValueChangeReplacement) {
        SEL replaceOne = accessor(object, key, @"replaceObjectInKeyAtIndex:withObject:");
        SEL replaceMany = accessor(object, key, @"replaceKeyAtIndexes:withKey:");
        if (replaceMany) return SEND(object, replaceMany, indexes, members);
        if (replaceOne)
            return [indexes enumerateIndexesUsingBlock:^(NSUInteger i, __unused BOOL *stop) {
                SEND(object, replaceOne, i, next.nextObject);
            }];
    }
    if (kind != NSKeyValueChangeInsertion) {
        if (removeMany) [object performSelector:removeMany withObject:indexes];
        else
            for (NSUInteger i = indexes.lastIndex; i != NSNotFound; i = [indexes indexLessThanIndex:i])
                ((void (*)(id, SEL, NSUInteger))objc_msgSend)(object, removeOne, i);
    }
    if (kind == NSKeyValueChangeRemoval) return;
    if (insertMany) return SEND(object, insertMany, members, indexes);
    for (NSUInteger i = indexes.firstIndex; i != NSNotFound; i = [indexes indexGreaterThanIndex:i])
        SEND(object, insertOne, next.nextObject, i);
}

- (void)change:(NSKeyValueChange)kind at:(NSIndexSet *)indexes with:(NSArray *)members {
    if (kind != NSKeyValueChangeRemoval && indexes.count != members.count)
        [NSException raise:NSRangeException format:@"there are not as many objects as indexes"];
    if (!indexes.count) return;
    if (indexes.lastIndex >= self.count + (kind == NSKeyValueChangeInsertion ? members.count : 0))
        [NSException raise:NSRangeException format:@"index %lu is beyond \"%@\"", indexes.lastIndex, key];
    announce(object, key, ^{ [object willChange:kind valuesAtIndexes:indexes forKey:key]; },
             ^{ [self apply:kind at:indexes with:members]; },
             ^{ [object didChange:kind valuesAtIndexes:indexes forKey:key]; });
}

- (void)insertObjects:(NSArray *)members atIndexes:(NSIndexSet *)indexes {
    [self change:NSKeyValueChangeInsertion at:indexes with:members];
}

- (void)removeObjectsAtIndexes:(NSIndexSet *)indexes {
    [self change:NSKeyValueChangeRemoval at:indexes with:nil];
}

- (void)replaceObjectsAtIndexes:(NSIndexSet *)indexes withObjects:(NSArray *)members {
    [self change:NSKeyValueChangeReplacement at:indexes with:members];
}

- (void)insertObject:(id)member atIndex:(NSUInteger)index {
    [self insertObjects:@[ member ] atIndexes:[NSIndexSet indexSetWithIndex:index]];
}

- (void)addObject:(id)member {
    [self insertObject:member atIndex:self.count];
}

- (void)removeObjectAtIndex:(NSUInteger)index {
    [self removeObjectsAtIndexes:[NSIndexSet indexSetWithIndex:index]];
}

- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(id)member {
    [self replaceObjectsAtIndexes:[NSIndexSet indexSetWithIndex:index] withObjects:@[ member ]];
}

@end

@interface ObjrtKeySet : NSMutableSet {
  @public
    id object;
    NSString *key;
}
@end

@implementation ObjrtKeySet

- (void)dealloc {
    [object release], [key release];
    [super dealloc];
}

- (NSUInteger)count {
    return [[object valueForKey:key] count];
}

- (id)member:(id)member {
    return [[object valueForKey:key] member:member];
}

- (NSEnumerator *)objectEnumerator {
    return [[object valueForKey:key] objectEnumerator];
}

- (void)remove:(NSSet *)removed add:(NSSet *)added {
    SEL addOne = accessor(object, key, @"addKeyObject:"), addMany = accessor(object, key, @"addKey:");
    SEL removeOne = accessor(object, key, @"removeKeyObject:");
    SEL removeMany = accessor(object, key, @"removeKey:");
    if (!(addOne || addMany) || !(removeOne || removeMany))
        return changeWhole(object, key, NSMutableSet.class, ^(NSMutableSet *set) {
            [set minusSet:removed], [set unionSet:added];
        });
    if (removed.count && removeMany) [object performSelector:removeMany withObject:removed];
    else for (id member in removed) [object performSelector:removeOne withObject:member];
    if (added.count && addMany) [object performSelector:addMany withObject:added];
    else for (id member in added) [object performSelector:addOne withObject:member];
}

- (void)change:(NSKeyValueSetMutationKind)kind with:(NSSet *)given {
    NSSet *members = [NSSet setWithArray:given.allObjects], *none = [NSSet set];
    BOOL adds = kind == NSKeyValueUnionSetMutation || kind == NSKeyValueSetSetMutation;
    NSSet *removed = kind == NSKeyValueMinusSetMutation ? members : none;
    if (kind == NSKeyValueIntersectSetMutation || kind == NSKeyValueSetSetMutation)
        removed = [self objectsPassingTest:^BOOL(id member, __unused BOOL *stop) {
            return ![members containsObject:member];
        }];
    announce(object, key, ^{ [object willChangeValueForKey:key withSetMutation:kind usingObjects:members]; },
             ^{ [self remove:removed add:adds ? members : none]; },
             ^{ [object didChangeValueForKey:key withSetMutation:kind usingObjects:members]; });
}

- (void)unionSet:(NSSet *)set { [self change:NSKeyValueUnionSetMutation with:set]; }
- (void)minusSet:(NSSet *)set { [self change:NSKeyValueMinusSetMutation with:set]; }
- (void)intersectSet:(NSSet *)set { [self change:NSKeyValueIntersectSetMutation with:set]; }
- (void)setSet:(NSSet *)set { [self change:NSKeyValueSetSetMutation with:set]; }
- (void)addObject:(id)member { [self unionSet:[NSSet setWithObject:member]]; }
- (void)removeObject:(id)member { [self minusSet:[NSSet setWithObjects:member, nil]]; }
- (void)removeAllObjects { [self minusSet:self]; }

@end

@implementation NSObject (DarwinCollections)

- (NSMutableArray *)mutableArrayValueForKey:(NSString *)key {
    ObjrtKeyArray *array = [ObjrtKeyArray alloc];
    array->object = [self retain], array->key = [key copy];
    return [array autorelease];
}

- (NSMutableSet *)mutableSetValueForKey:(NSString *)key {
    ObjrtKeySet *set = [ObjrtKeySet alloc];
    set->object = [self retain], set->key = [key copy];
    return [set autorelease];
}

@end
