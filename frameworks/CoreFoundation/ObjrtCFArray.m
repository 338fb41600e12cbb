// The array with callbacks, and the two methods that let Foundation's arrays stand for one.

#import "ObjrtCFArray.h"

@implementation NSArray (ObjrtCallbacks)

- (const Callbacks *)objrt_callbacks {
    return &kCFTypeDictionaryKeyCallBacks;
}

@end

@implementation NSMutableArray (ObjrtCallbacks)

- (void)objrt_replace:(CFRange)range with:(const void **)values count:(CFIndex)count {
    check_range(range, self.count);
    for (CFIndex i = 0; i < count; i++) [self insertObject:(id)values[i] atIndex:range.location + i];
    if (range.length) [self removeObjectsInRange:NSMakeRange(range.location + count, range.length)];
}

@end

@implementation ObjrtCFArray {
    const void **items;
    CFIndex length, capacity;
    unsigned long mutations;
}

- (instancetype)init {
    return [self initWithCapacity:0];
}

- (instancetype)initWithCapacity:(__unused NSUInteger)expected {
    callbacks = kCFTypeDictionaryKeyCallBacks;
    isMutable = true;
    return self;
}

- (void)dealloc {
    for (CFIndex i = 0; i < length; i++) drop(&callbacks, items[i]);
    free(items);
    [super dealloc];
}

- (const Callbacks *)objrt_callbacks {
    return &callbacks;
}

// A release callback may run any code, so the old values go only once the array is whole again.
- (void)objrt_replace:(CFRange)range with:(const void **)values count:(CFIndex)count {
    check_mutable(isMutable);
    check_range(range, length);
    check_range(CFRangeMake(0, count), LONG_MAX / 4);
    CFIndex end = range.location + range.length, new_length = length - range.length + count;
    if (!items || new_length > capacity) {
        items = resize(items, MAX(new_length, 2 * capacity), sizeof *items);
        capacity = MAX(new_length, 2 * capacity);
    }
    const void *few[8], **many FREED = range.length > 8 ? resize(NULL, range.length, sizeof *items) : NULL;
    const void **old = memcpy(many ?: few, items + range.location, range.length * sizeof *items);
    if (count != range.length)
        memmove(items + range.location + count, items + end, (length - end) * sizeof *items);
    for (CFIndex i = 0; i < count; i++) items[range.location + i] = hold(&callbacks, values[i]);
    length = new_length;
    mutations++;
    for (CFIndex i = 0; i < range.length; i++) drop(&callbacks, old[i]);
}

- (NSUInteger)count {
    return length;
}

- (id)objectAtIndex:(NSUInteger)index {
    check_range(CFRangeMake(index, 1), length);
    return (id)items[index];
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(__unused id[])buffer
                                    count:(__unused NSUInteger)room {
    state->itemsPtr = (id *)items;
    state->mutationsPtr = &mutations;
    return state->state++ ? 0 : length;
}

- (void)addObject:(id)object {
    [self insertObject:object atIndex:length];
}

- (void)insertObject:(id)object atIndex:(NSUInteger)index {
    check_not_nil(object);
    [self objrt_replace:CFRangeMake(index, 0) with:(const void **)&object count:1];
}

- (void)replaceObjectAtIndex:(NSUInteger)index withObject:(id)object {
    check_not_nil(object);
    [self objrt_replace:CFRangeMake(index, 1) with:(const void **)&object count:1];
}

- (void)removeObjectAtIndex:(NSUInteger)index {
    [self objrt_replace:CFRangeMake(index, 1) with:NULL count:0];
}

- (void)exchangeObjectAtIndex:(NSUInteger)first withObjectAtIndex:(NSUInteger)second {
    check_mutable(isMutable);
    const void *value = [self objectAtIndex:first];
    items[first] = [self objectAtIndex:second];
    items[second] = value;
    mutations++;
}

- (id)mutableCopyWithZone:(__unused NSZone *)zone {
    ObjrtCFArray *copy = [ObjrtCFArray new];
    copy->callbacks = callbacks;
    [copy objrt_replace:CFRangeMake(0, 0) with:items count:length];
    return copy;
}

- (id)copyWithZone:(NSZone *)zone {
    if (!isMutable) return [self retain];
    ObjrtCFArray *copy = [self mutableCopyWithZone:zone];
    copy->isMutable = false;
    return copy;
}

- (BOOL)isEqualToArray:(NSArray *)other {
    if (![other isKindOfClass:ObjrtCFArray.class]) return [super isEqualToArray:other];
    ObjrtCFArray *ours = (ObjrtCFArray *)other;
    if (length != ours->length || callbacks.equal != ours->callbacks.equal) return NO;
    for (CFIndex i = 0; i < length; i++)
        if (!are_equal(&callbacks, items[i], ours->items[i])) return NO;
    return YES;
}

- (NSString *)descriptionWithLocale:(id)locale indent:(NSUInteger)level {
    if (are_objects(&callbacks)) return [super descriptionWithLocale:locale indent:level];
    NSMutableArray *parts = [NSMutableArray array];
    for (CFIndex i = 0; i < length; i++) [parts addObject:objrt_cf_describe(&callbacks, items[i])];
    return [NSString stringWithFormat:@"(%@)", [parts componentsJoinedByString:@", "]];
}

@end
