// Sets with callbacks, and the functions that take those and Foundation's alike.

#import "table.h"

// Its values are the table's keys.
@interface ObjrtCFSet : NSMutableSet {
@public
    Table table;
}
@end

// The set's table, or NULL if it is one of Foundation's.
static inline Table *table_of(CFSetRef set) {
    extern const char OBJC_CLASS_$_ObjrtCFSet;
    bool isOurs = (const void *)object_getClass((id)set) == &OBJC_CLASS_$_ObjrtCFSet;
    return isOurs ? &((ObjrtCFSet *)(id)set)->table : NULL;
}

@implementation ObjrtCFSet

- (instancetype)init {
    return [self initWithCapacity:0];
}

- (instancetype)initWithCapacity:(__unused NSUInteger)capacity {
    table = (Table){kCFTypeDictionaryKeyCallBacks, .isMutable = true};
    return self;
}

- (void)dealloc {
    objrt_table_clear(&table);
    [super dealloc];
}

- (NSUInteger)count {
    return table.count;
}

- (id)member:(id)object {
    Slot *slot = objrt_table_find(&table, object);
    return slot ? (id)slot->key : nil;
}

- (NSEnumerator *)objectEnumerator {
    return objrt_table_enumerator(self, &table, false);
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id[])objects
                                    count:(NSUInteger)room {
    return objrt_table_enumerate(&table, state, objects, room);
}

- (void)addObject:(id)object {
    check_not_nil(object);
    objrt_table_set(&table, object, NULL);
}

- (void)removeObject:(id)object {
    objrt_table_remove(&table, object);
}

- (void)removeAllObjects {
    check_mutable(table.isMutable);
    objrt_table_clear(&table);
}

- (id)copyWithZone:(__unused NSZone *)zone {
    if (!table.isMutable) return [self retain];
    ObjrtCFSet *copy = [ObjrtCFSet alloc];
    objrt_table_copy(&copy->table, &table, false);
    return copy;
}

- (id)mutableCopyWithZone:(__unused NSZone *)zone {
    ObjrtCFSet *copy = [ObjrtCFSet alloc];
    objrt_table_copy(&copy->table, &table, true);
    return copy;
}

- (BOOL)isEqualToSet:(NSSet *)other {
    Table *others = table_of((CFSetRef)other);
    return others ? objrt_table_equal(&table, others) : [super isEqualToSet:other];
}

- (NSString *)descriptionWithLocale:(id)locale {
    if (are_objects(&table.keys)) return [super descriptionWithLocale:locale];
    NSMutableArray *parts = [NSMutableArray array];
    EACH_SLOT(slot, &table) [parts addObject:objrt_cf_describe(&table.keys, slot->key)];
    return [NSString stringWithFormat:@"{(%@)}", [parts componentsJoinedByString:@", "]];
}

@end

CFTypeID CFSetGetTypeID(void) { return (CFTypeID)NSSet.class; }

CFMutableSetRef CFSetCreateMutable(ALLOCATOR, __unused CFIndex capacity, const CFSetCallBacks *callbacks) {
    ObjrtCFSet *set = [ObjrtCFSet alloc];
    set->table = (Table){CALLBACKS(callbacks, callbacks->hash), .isMutable = true};
    return (CFMutableSetRef)set;
}

CFSetRef CFSetCreate(ALLOCATOR, const void **values, CFIndex count, const CFSetCallBacks *callbacks) {
    CFMutableSetRef set = CFSetCreateMutable(NULL, count, callbacks);
    for (CFIndex i = 0; i < count; i++) CFSetAddValue(set, values[i]);
    table_of(set)->isMutable = false;
    return set;
}

// Base 1.31's -[NSSet copy] would copy the members too.
CFSetRef CFSetCreateCopy(ALLOCATOR, CFSetRef set) {
    return (CFSetRef)(table_of(set) ? [(id)set copy] : [[NSSet alloc] initWithSet:(id)set]);
}

CFMutableSetRef CFSetCreateMutableCopy(ALLOCATOR, __unused CFIndex capacity, CFSetRef set) {
    return (CFMutableSetRef)[(id)set mutableCopy];
}

CFIndex CFSetGetCount(CFSetRef set) { return [(NSSet *)set count]; }
const void *CFSetGetValue(CFSetRef set, const void *value) { return [(id)set member:(id)value]; }
Boolean CFSetContainsValue(CFSetRef set, const void *value) {
    return CFSetGetValueIfPresent(set, value, NULL);
}
CFIndex CFSetGetCountOfValue(CFSetRef set, const void *value) { return CFSetContainsValue(set, value); }

Boolean CFSetGetValueIfPresent(CFSetRef set, const void *candidate, const void **value) {
    const void *found = CFSetGetValue(set, candidate);
    Table *table = found ? NULL : table_of(set);
    bool isPresent = found || (table && objrt_table_find(table, candidate));
    if (isPresent && value) *value = found;
    return isPresent;
}

void CFSetApplyFunction(CFSetRef set, CFSetApplierFunction applier, void *context) {
    for (id value in (NSSet *)set) applier(value, context);
}

void CFSetGetValues(CFSetRef set, const void **values) {
    for (id value in (NSSet *)set) *values++ = value;
}

void CFSetAddValue(CFMutableSetRef set, const void *value) {
    Table *table = table_of(set);
    if (table) objrt_table_set(table, value, NULL);
    else [(id)set addObject:(id)value];
}

void CFSetReplaceValue(CFMutableSetRef set, const void *value) {
    if (CFSetContainsValue(set, value)) CFSetSetValue(set, value);
}

// The value is held meanwhile, since it may be the one that is removed.
void CFSetSetValue(CFMutableSetRef set, const void *value) {
    Table *table = table_of(set);
    const Callbacks *callbacks = table ? &table->keys : &kCFTypeDictionaryKeyCallBacks;
    value = hold(callbacks, value);
    CFSetRemoveValue(set, value);
    CFSetAddValue(set, value);
    drop(callbacks, value);
}

void CFSetRemoveValue(CFMutableSetRef set, const void *value) { [(id)set removeObject:(id)value]; }
void CFSetRemoveAllValues(CFMutableSetRef set) { [(id)set removeAllObjects]; }
