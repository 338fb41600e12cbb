// Open addressing with linear probing. A release callback may run any code, so each is called only once
// the table is whole again.

#import "table.h"

// Addresses and small integers differ in few bits. The top bit is set so that the result is never zero.
static CFHashCode hash_of(const Table *table, const void *key) {
    CFHashCode mixed = (table->keys.hash ? table->keys.hash(key) : (CFHashCode)key) * 0x9e3779b97f4a7c15;
    return (mixed ^ mixed >> 32) | 1ul << 63;
}

// The key's slot, or the empty one where it belongs.
static inline Slot *probe(const Table *table, CFHashCode hash, const void *key) {
    for (size_t index = hash;; index++) {
        Slot *slot = &table->slots[index & (table->capacity - 1)];
        if (!slot->hash || (slot->hash == hash && are_equal(&table->keys, slot->key, key))) return slot;
    }
}

Slot *objrt_table_find(const Table *table, const void *key) {
    if (!table->count) return NULL;
    Slot *slot = probe(table, hash_of(table, key), key);
    return slot->hash ? slot : NULL;
}

static void grow(Table *table) {
    size_t capacity = table->capacity * 2 ?: 8;
    Slot *slots = memset(resize(NULL, capacity, sizeof *slots), 0, capacity * sizeof *slots);
    EACH_SLOT(slot, table) {
        size_t index = slot->hash & (capacity - 1);
        while (slots[index].hash) index = (index + 1) & (capacity - 1);
        slots[index] = *slot;
    }
    free(table->slots);
    table->slots = slots;
    table->capacity = capacity;
}

void objrt_table_set(Table *table, const void *key, const void *value) {
    check_mutable(table->isMutable);
    if (!table->capacity) grow(table);
    CFHashCode hash = hash_of(table, key);
    Slot *slot = probe(table, hash, key), old = *slot;
    table->mutations++;
    if (old.hash) {
        slot->value = hold(&table->values, value);
        return drop(&table->values, old.value);
    }
    *slot = (Slot){hash, hold(&table->keys, key), hold(&table->values, value)};
    if (++table->count > table->capacity / 4 * 3) grow(table);
}

void objrt_table_remove(Table *table, const void *key) {
    check_mutable(table->isMutable);
    Slot *found = objrt_table_find(table, key), *slots = table->slots;
    if (!found) return;
    Slot old = *found;
    // A later key moves into the gap if its search would pass there.
    size_t mask = table->capacity - 1, gap = found - slots;
    for (size_t index = (gap + 1) & mask; slots[index].hash; index = (index + 1) & mask) {
        if (((index - slots[index].hash) & mask) < ((index - gap) & mask)) continue;
        slots[gap] = slots[index];
        gap = index;
    }
    slots[gap].hash = 0;
    table->count--;
    table->mutations++;
    drop(&table->keys, old.key);
    drop(&table->values, old.value);
}

void objrt_table_clear(Table *table) {
    Table old = *table;
    table->slots = NULL;
    table->capacity = table->count = 0;
    table->mutations++;
    EACH_SLOT(slot, &old) {
        drop(&old.keys, slot->key);
        drop(&old.values, slot->value);
    }
    free(old.slots);
}

void objrt_table_copy(Table *empty, const Table *original, bool isMutable) {
    *empty = *original;
    empty->isMutable = isMutable;
    empty->slots = resize(NULL, original->capacity, sizeof(Slot));
    for (size_t index = 0; index < original->capacity; index++) {
        Slot slot = original->slots[index];
        if (slot.hash)
            slot = (Slot){slot.hash, hold(&empty->keys, slot.key), hold(&empty->values, slot.value)};
        empty->slots[index] = slot;
    }
}

bool objrt_table_equal(const Table *first, const Table *second) {
    if (first->count != second->count) return false;
    if (first->keys.equal != second->keys.equal || first->values.equal != second->values.equal) return false;
    EACH_SLOT(slot, first) {
        Slot *other = objrt_table_find(second, slot->key);
        if (!other || !are_equal(&first->values, slot->value, other->value)) return false;
    }
    return true;
}

NSUInteger objrt_table_enumerate(Table *table, NSFastEnumerationState *state, id *keys, NSUInteger room) {
    NSUInteger count = 0;
    for (Slot *slot; count < room && (slot = next_slot(table, &state->state));) keys[count++] = (id)slot->key;
    state->itemsPtr = keys;
    state->mutationsPtr = &table->mutations;
    return count;
}

@interface ObjrtTableEnumerator : NSEnumerator {
@public
    id owner;
    Table *table;
    unsigned long position;
    bool ofValues;
}
@end

@implementation ObjrtTableEnumerator

- (id)nextObject {
    Slot *slot = next_slot(table, &position);
    return slot ? (id)(ofValues ? slot->value : slot->key) : nil;
}

- (void)dealloc {
    [owner release];
    [super dealloc];
}

@end

NSEnumerator *objrt_table_enumerator(id owner, Table *table, bool ofValues) {
    ObjrtTableEnumerator *enumerator = [[ObjrtTableEnumerator new] autorelease];
    enumerator->owner = [owner retain];
    enumerator->table = table;
    enumerator->ofValues = ofValues;
    return enumerator;
}
