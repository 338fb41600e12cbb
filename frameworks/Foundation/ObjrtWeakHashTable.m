// The hash table that NSHashTable makes for weak objects: the keys of a weak map table.

#import "ObjrtWeakMapTable.h"
#import "overriding.h"
#import "slot.h"

@interface ObjrtWeakHashTable : NSHashTable
@end

@implementation ObjrtWeakHashTable {
    ObjrtWeakMapTable *_map;
}

- (instancetype)initWithPointerFunctions:(NSPointerFunctions *)functions capacity:(NSUInteger)capacity {
    _map = [[ObjrtWeakMapTable alloc] initWithKeyPointerFunctions:functions
                                            valuePointerFunctions:nil
                                                         capacity:capacity];
    return self;
}

- (void)dealloc {
    [_map release];
    [super dealloc];
}

- (NSPointerFunctions *)pointerFunctions {
    return _map.keyPointerFunctions;
}

- (NSUInteger)count {
    return _map.count;
}

- (id)member:(id)object {
    return [_map objrt_keyEqualTo:object];
}

- (BOOL)containsObject:(id)object {
    return [_map objectForKey:object] != nil;
}

- (void)addObject:(id)object {
    [_map setObject:NSNull.null forKey:object];
}

- (void)removeObject:(id)object {
    [_map removeObjectForKey:object];
}

- (void)removeAllObjects {
    [_map removeAllObjects];
}

- (NSEnumerator *)objectEnumerator {
    return _map.keyEnumerator;
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id[])buffer
                                    count:(NSUInteger)room {
    return [_map countByEnumeratingWithState:state objects:buffer count:room];
}

- (id)copyWithZone:(NSZone *)__unused zone {
    NSHashTable *copy = [[ObjrtWeakHashTable alloc] initWithPointerFunctions:self.pointerFunctions
                                                                    capacity:0];
    [copy unionHashTable:self];
    return copy;
}

@end

@interface NSConcreteHashTable : NSHashTable
@end

@implementation NSConcreteHashTable (Darwin)

+ (void)load {
    OBJRT_WRAP(self, initWithPointerFunctions:capacity:);
}

- (id)objrt_initWithPointerFunctions:(NSPointerFunctions *)functions
                            capacity:(NSUInteger)capacity __attribute__((objc_method_family(init))) {
    self = [self objrt_initWithPointerFunctions:functions capacity:capacity];
    SlotRules rules = objrt_slot_rules(functions);
    if (!objrt_slots_are_weak(&rules)) return self;
    [self release];
    return (id)[[ObjrtWeakHashTable alloc] initWithPointerFunctions:functions capacity:capacity];
}

@end

// Apple's tables have this, though they do not adopt NSMutableCopying.
@implementation NSHashTable (MutableCopy)

- (id)mutableCopyWithZone:(NSZone *)zone {
    return [self copyWithZone:zone];
}

@end

@implementation NSMapTable (MutableCopy)

- (id)mutableCopyWithZone:(NSZone *)zone {
    return [self copyWithZone:zone];
}

@end
