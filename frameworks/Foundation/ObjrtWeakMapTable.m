// The map table that NSMapTable makes if keys or values are weak. Base 1.31's often takes a weak variable
// for the object that it refers to.
//
// An entry is dead once its key or its value has gone, and is then as good as absent. Dead entries are
// swept out by `count`, and whenever the table has doubled. Each keeps its hash, so it can be removed.

#import "ObjrtWeakMapTable.h"

#import "overriding.h"
#import "slot.h"

typedef struct {
    NSUInteger hash;
    void *key, *value;
    // Only in an entry that is being looked for, whose `key` is then the item and not a slot.
    const SlotRules *sought;
} Entry;

static NSUInteger hashOfEntry(__unused NSHashTable *table, const void *entry) {
    return ((const Entry *)entry)->hash;
}

static BOOL entriesMatch(__unused NSHashTable *table, const void *one, const void *other) {
    Entry *a = (Entry *)one, *b = (Entry *)other;
    if (b->sought) a = (Entry *)other, b = (Entry *)one;
    return a->sought ? a->hash == b->hash && objrt_slot_holds(a->sought, &b->key, a->key) : a == b;
}

// Goes through a copy of the items, so that none dies half way.
@interface ObjrtItemEnumerator : NSEnumerator {
@public
    NSPointerArray *items;
    NSUInteger next;
}
@end

@implementation ObjrtItemEnumerator

- (id)nextObject {
    return next < items.count ? [items pointerAtIndex:next++] : nil;
}

- (void)dealloc {
    [items release];
    [super dealloc];
}

@end

@implementation ObjrtWeakMapTable {
    SlotRules _keys, _values;
    NSHashTable *_entries;
    NSUInteger _sweepAt;
    unsigned long _mutations;
}

- (instancetype)initWithKeyPointerFunctions:(NSPointerFunctions *)keys
                      valuePointerFunctions:(NSPointerFunctions *)values
                                   capacity:(NSUInteger)capacity {
    _keys = objrt_slot_rules(keys), _values = objrt_slot_rules(values);
    _entries =
        NSCreateHashTable((NSHashTableCallBacks){.hash = hashOfEntry, .isEqual = entriesMatch}, capacity);
    return self;
}

- (void)dealloc {
    [self removeAllObjects];
    [_entries release];
    [super dealloc];
}

- (NSPointerFunctions *)keyPointerFunctions {
    return objrt_slot_functions(&_keys);
}

- (NSPointerFunctions *)valuePointerFunctions {
    return objrt_slot_functions(&_values);
}

- (NSUInteger)hashOfKey:(id)key {
    return _keys.hash ? _keys.hash(key, _keys.size) : (NSUInteger)key;
}

- (Entry *)entryForKey:(id)key {
    return key ? NSHashGet(_entries, &(Entry){[self hashOfKey:key], key, NULL, &_keys}) : NULL;
}

// The `dealloc` of a key or a value may use the table, so an entry is out of it by now.
- (void)freeEntry:(Entry *)entry {
    objrt_slot_write(&_keys, &entry->key, NULL);
    objrt_slot_write(&_values, &entry->value, NULL);
    free(entry);
}

- (void)removeEntriesPassingTest:(BOOL (^)(Entry *))test {
    NSPointerArray *removed = [[NSPointerArray alloc]
        initWithOptions:NSPointerFunctionsOpaqueMemory | NSPointerFunctionsOpaquePersonality];
    for (id entry in _entries) [removed addPointer:entry];
    for (NSUInteger i = 0; i < removed.count; i++) {
        if (test([removed pointerAtIndex:i]))
            NSHashRemove(_entries, [removed pointerAtIndex:i]);
        else
            [removed replacePointerAtIndex:i withPointer:NULL];
    }
    for (id entry in removed)
        if (entry) [self freeEntry:(Entry *)entry];
    [removed release];
}

- (BOOL)isDead:(Entry *)entry {
    return objrt_slot_is_dead(&_keys, &entry->key) || objrt_slot_is_dead(&_values, &entry->value);
}

- (NSUInteger)count {
    for (id entry in _entries) {
        if (![self isDead:(Entry *)entry]) continue;
        [self removeEntriesPassingTest:^(Entry *other) { return [self isDead:other]; }];
        break;
    }
    return NSCountHashTable(_entries);
}

- (id)objrt_keyEqualTo:(id)key {
    Entry *entry = [self entryForKey:key];
    return entry ? objrt_slot_read(&_keys, &entry->key) : nil;
}

- (id)objectForKey:(id)key {
    Entry *entry = [self entryForKey:key];
    return entry ? objrt_slot_read(&_values, &entry->value) : nil;
}

- (void)setObject:(id)object forKey:(id)key {
    if (!key) return;
    if (!object) return [self removeObjectForKey:key];
    if (NSCountHashTable(_entries) >= _sweepAt) _sweepAt = 2 * self.count + 8;
    Entry *entry = [self entryForKey:key];
    if (!entry) {
        _mutations++;
        entry = NSZoneCalloc(NULL, 1, sizeof *entry);
        entry->hash = [self hashOfKey:key];
        objrt_slot_write(&_keys, &entry->key, key);
        NSHashInsertKnownAbsent(_entries, entry);
    }
    objrt_slot_write(&_values, &entry->value, object);
}

- (void)removeObjectForKey:(id)key {
    Entry *entry = [self entryForKey:key];
    if (!entry) return;
    _mutations++;
    NSHashRemove(_entries, entry);
    [self freeEntry:entry];
}

- (void)removeAllObjects {
    _mutations++;
    [self removeEntriesPassingTest:^(__unused Entry *entry) { return YES; }];
}

- (NSEnumerator *)enumeratorOfKeys:(BOOL)ofKeys {
    NSPointerFunctionsOptions opaque = NSPointerFunctionsOpaqueMemory | NSPointerFunctionsOpaquePersonality;
    const SlotRules *rules = ofKeys ? &_keys : &_values;
    BOOL retains =
        objrt_slots_hold_objects(rules) && (rules->options & 0xFF) != NSPointerFunctionsOpaqueMemory;
    ObjrtItemEnumerator *enumerator = [[ObjrtItemEnumerator new] autorelease];
    enumerator->items = [[NSPointerArray alloc] initWithOptions:retains ? 0 : opaque];
    for (id each in _entries) {
        Entry *entry = (Entry *)each;
        void *key = objrt_slot_read(&_keys, &entry->key), *value = objrt_slot_read(&_values, &entry->value);
        if (key && value) [enumerator->items addPointer:ofKeys ? key : value];
    }
    return enumerator;
}

- (NSEnumerator *)keyEnumerator {
    return [self enumeratorOfKeys:YES];
}

- (NSEnumerator *)objectEnumerator {
    return [self enumeratorOfKeys:NO];
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id[])buffer
                                    count:(NSUInteger)room {
    if (!state->state) state->state = (unsigned long)self.keyEnumerator;
    state->mutationsPtr = &_mutations, state->itemsPtr = buffer;
    NSUInteger count = 0;
    while (count < room && (buffer[count] = [(NSEnumerator *)state->state nextObject])) count++;
    return count;
}

- (id)copyWithZone:(NSZone *)__unused zone {
    NSMapTable *copy = [[ObjrtWeakMapTable alloc] initWithKeyPointerFunctions:self.keyPointerFunctions
                                                        valuePointerFunctions:self.valuePointerFunctions
                                                                     capacity:0];
    for (id key in self) [copy setObject:[self objectForKey:key] forKey:key];
    return copy;
}

- (BOOL)isEqual:(id)other {
    if (![other isKindOfClass:NSMapTable.class] || [other count] != self.count) return NO;
    for (id key in self) {
        Entry *entry = [self entryForKey:key];
        if (!entry || !objrt_slot_holds(&_values, &entry->value, [other objectForKey:key])) return NO;
    }
    return YES;
}

@end

@interface NSConcreteMapTable : NSMapTable
@end

@implementation NSConcreteMapTable (Darwin)

+ (void)load {
    OBJRT_WRAP(self, initWithKeyPointerFunctions:valuePointerFunctions:capacity:);
}

- (id)objrt_initWithKeyPointerFunctions:(NSPointerFunctions *)keys
                  valuePointerFunctions:(NSPointerFunctions *)values
                               capacity:(NSUInteger)capacity __attribute__((objc_method_family(init))) {
    self = [self objrt_initWithKeyPointerFunctions:keys valuePointerFunctions:values capacity:capacity];
    SlotRules forKeys = objrt_slot_rules(keys), forValues = objrt_slot_rules(values);
    if (!objrt_slots_are_weak(&forKeys) && !objrt_slots_are_weak(&forValues)) return self;
    [self release];
    return (id)[[ObjrtWeakMapTable alloc] initWithKeyPointerFunctions:keys
                                                valuePointerFunctions:values
                                                             capacity:capacity];
}

@end
