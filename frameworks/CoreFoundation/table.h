// The hash table inside dictionaries and sets. NSMapTable would not do: here any word can be a key, and
// what is stored is what the retain callback returns.

#import "callbacks.h"

typedef struct {
    CFHashCode hash; // Zero in an empty slot.
    const void *key, *value;
} Slot;

typedef struct {
    Callbacks keys, values;
    Slot *slots;
    size_t capacity, count;
    unsigned long mutations;
    bool isMutable;
} Table;

HIDDEN Slot *objrt_table_find(const Table *table, const void *key);
// An equal key that is there already stays, and gets the value.
HIDDEN void objrt_table_set(Table *table, const void *key, const void *value);
HIDDEN void objrt_table_remove(Table *table, const void *key);
HIDDEN void objrt_table_clear(Table *table);
HIDDEN void objrt_table_copy(Table *empty, const Table *original, bool isMutable);
HIDDEN bool objrt_table_equal(const Table *first, const Table *second);
HIDDEN NSUInteger objrt_table_enumerate(Table *table, NSFastEnumerationState *state, id *keys,
                                        NSUInteger room);
HIDDEN NSEnumerator *objrt_table_enumerator(id owner, Table *table, bool ofValues);

// The next slot in use from *position on, or NULL. It is safe, though not exact, if the table has changed.
static inline Slot *next_slot(const Table *table, unsigned long *position) {
    while (*position < table->capacity) {
        Slot *slot = &table->slots[(*position)++];
        if (slot->hash) return slot;
    }
    return NULL;
}

#define EACH_SLOT(slot, table)                            \
    for (unsigned long at = 0, once = 1; once; once = 0) \
        for (Slot *slot; (slot = next_slot(table, &at));)
