// The pointer array that NSPointerArray makes. In Base 1.31's, `compact` loses items, `copy` logs each
// one, and strong ones leak.

#import "overriding.h"
#import "slot.h"

@interface ObjrtPointerArray : NSPointerArray
@end

@implementation ObjrtPointerArray {
    SlotRules _rules;
    void **_slots;
    NSUInteger _count, _capacity;
    unsigned long _mutations;
}

static void checkIndex(NSUInteger index, NSUInteger limit) {
    if (index >= limit)
        [NSException raise:NSRangeException
                    format:@"index %lu is beyond the end of the pointer array", index];
}

- (id)initWithPointerFunctions:(NSPointerFunctions *)functions {
    _rules = objrt_slot_rules(functions);
    return self;
}

- (void)dealloc {
    self.count = 0;
    free(_slots);
    [super dealloc];
}

- (NSPointerFunctions *)pointerFunctions {
    return objrt_slot_functions(&_rules);
}

- (NSUInteger)count {
    return _count;
}

- (void)setCount:(NSUInteger)count {
    _mutations++;
    if (count > _capacity) {
        NSUInteger capacity = MAX(count, 2 * _capacity);
        void **slots = reallocarray(_slots, capacity, sizeof *slots);
        if (!slots) [NSException raise:NSMallocException format:@"there is no room for %lu pointers", count];
        _slots = slots, _capacity = capacity;
    }
    while (_count < count) _slots[_count++] = NULL;
    while (_count > count) [self removePointerAtIndex:_count - 1];
}

- (void *)pointerAtIndex:(NSUInteger)index {
    checkIndex(index, _count);
    return objrt_slot_read(&_rules, &_slots[index]);
}

- (void)replacePointerAtIndex:(NSUInteger)index withPointer:(void *)pointer {
    checkIndex(index, _count);
    _mutations++;
    objrt_slot_write(&_rules, &_slots[index], pointer);
}

- (void)insertPointer:(void *)pointer atIndex:(NSUInteger)index {
    checkIndex(index, _count + 1);
    self.count = _count + 1;
    memmove(&_slots[index + 1], &_slots[index], (_count - 1 - index) * sizeof *_slots);
    _slots[index] = NULL;
    objrt_slot_write(&_rules, &_slots[index], pointer);
}

- (void)removePointerAtIndex:(NSUInteger)index {
    checkIndex(index, _count);
    _mutations++;
    // The item is given up last, since its `dealloc` may use the array.
    void *removed = _slots[index];
    memmove(&_slots[index], &_slots[index + 1], (--_count - index) * sizeof *_slots);
    objrt_slot_write(&_rules, &removed, NULL);
}

- (void)compact {
    _mutations++;
    NSUInteger kept = 0;
    for (NSUInteger i = 0; i < _count; i++) {
        if (objrt_slot_is_dead(&_rules, &_slots[i]))
            objrt_slot_write(&_rules, &_slots[i], NULL);
        else if (_slots[i])
            _slots[kept++] = _slots[i];
    }
    _count = kept;
}

- (NSArray *)allObjects {
    NSMutableArray *objects = [NSMutableArray array];
    for (id object in self)
        if (object) [objects addObject:object];
    return objects;
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id[])buffer
                                    count:(NSUInteger)room {
    state->mutationsPtr = &_mutations;
    return [super countByEnumeratingWithState:state objects:buffer count:room];
}

- (id)copyWithZone:(NSZone *)__unused zone {
    NSPointerArray *copy = [[NSPointerArray alloc] initWithPointerFunctions:self.pointerFunctions];
    for (id item in self) [copy addPointer:item];
    return copy;
}

- (NSUInteger)hash {
    return _count;
}

- (BOOL)isEqual:(id)other {
    if (![other isKindOfClass:NSPointerArray.class] || [other count] != _count) return NO;
    for (NSUInteger i = 0; i < _count; i++)
        if (!objrt_slot_holds(&_rules, &_slots[i], [other pointerAtIndex:i])) return NO;
    return YES;
}

@end

@implementation NSPointerArray (Darwin)

+ (id)allocWithZone:(NSZone *)zone {
    return NSAllocateObject(self == NSPointerArray.class ? ObjrtPointerArray.class : self, 0, zone);
}

@end
