// Dictionaries with callbacks, and the functions that take those and Foundation's alike.

#import "table.h"

@interface ObjrtCFDictionary : NSMutableDictionary {
@public
    Table table;
}
@end

// The dictionary's table, or NULL if it is one of Foundation's.
static inline Table *table_of(CFDictionaryRef dictionary) {
    extern const char OBJC_CLASS_$_ObjrtCFDictionary;
    bool isOurs = (const void *)object_getClass((id)dictionary) == &OBJC_CLASS_$_ObjrtCFDictionary;
    return isOurs ? &((ObjrtCFDictionary *)(id)dictionary)->table : NULL;
}

@implementation ObjrtCFDictionary

- (instancetype)init {
    return [self initWithCapacity:0];
}

- (instancetype)initWithCapacity:(__unused NSUInteger)capacity {
    table = (Table){kCFTypeDictionaryKeyCallBacks, kCFTypeDictionaryKeyCallBacks, .isMutable = true};
    return self;
}

- (void)dealloc {
    objrt_table_clear(&table);
    [super dealloc];
}

- (NSUInteger)count {
    return table.count;
}

- (id)objectForKey:(id)key {
    Slot *slot = objrt_table_find(&table, key);
    return slot ? (id)slot->value : nil;
}

- (NSEnumerator *)keyEnumerator {
    return objrt_table_enumerator(self, &table, false);
}

- (NSEnumerator *)objectEnumerator {
    return objrt_table_enumerator(self, &table, true);
}

- (NSUInteger)countByEnumeratingWithState:(NSFastEnumerationState *)state
                                  objects:(id[])keys
                                    count:(NSUInteger)room {
    return objrt_table_enumerate(&table, state, keys, room);
}

// As on Darwin, the method copies a key that the dictionary would retain. The functions do not.
- (void)setObject:(id)object forKey:(id)key {
    check_not_nil(object);
    check_not_nil(key);
    bool copies = table.keys.retain == kCFTypeDictionaryKeyCallBacks.retain && table.keys.equal;
    objrt_table_set(&table, copies ? [[key copyWithZone:NULL] autorelease] : key, object);
}

- (void)removeObjectForKey:(id)key {
    objrt_table_remove(&table, key);
}

- (void)removeAllObjects {
    check_mutable(table.isMutable);
    objrt_table_clear(&table);
}

- (id)copyWithZone:(__unused NSZone *)zone {
    if (!table.isMutable) return [self retain];
    ObjrtCFDictionary *copy = [ObjrtCFDictionary alloc];
    objrt_table_copy(&copy->table, &table, false);
    return copy;
}

- (id)mutableCopyWithZone:(__unused NSZone *)zone {
    ObjrtCFDictionary *copy = [ObjrtCFDictionary alloc];
    objrt_table_copy(&copy->table, &table, true);
    return copy;
}

- (BOOL)isEqualToDictionary:(NSDictionary *)other {
    Table *others = table_of((CFDictionaryRef)other);
    return others ? objrt_table_equal(&table, others) : [super isEqualToDictionary:other];
}

- (NSString *)descriptionWithLocale:(id)locale indent:(NSUInteger)level {
    if (are_objects(&table.keys) && are_objects(&table.values))
        return [super descriptionWithLocale:locale indent:level];
    NSMutableString *text = [NSMutableString stringWithString:@"{"];
    EACH_SLOT(slot, &table) {
        [text appendFormat:@"%@ = %@; ", objrt_cf_describe(&table.keys, slot->key),
                           objrt_cf_describe(&table.values, slot->value)];
    }
    return [text stringByAppendingString:@"}"];
}

@end

CFTypeID CFDictionaryGetTypeID(void) { return (CFTypeID)NSDictionary.class; }

CFMutableDictionaryRef CFDictionaryCreateMutable(ALLOCATOR, __unused CFIndex capacity,
                                                 const CFDictionaryKeyCallBacks *keys,
                                                 const CFDictionaryValueCallBacks *values) {
    ObjrtCFDictionary *dictionary = [ObjrtCFDictionary alloc];
    dictionary->table = (Table){CALLBACKS(keys, keys->hash), CALLBACKS(values, NULL), .isMutable = true};
    return (CFMutableDictionaryRef)dictionary;
}

CFDictionaryRef CFDictionaryCreate(ALLOCATOR, const void **keys, const void **values, CFIndex count,
                                   const CFDictionaryKeyCallBacks *keyCallbacks,
                                   const CFDictionaryValueCallBacks *valueCallbacks) {
    CFMutableDictionaryRef dictionary = CFDictionaryCreateMutable(NULL, count, keyCallbacks, valueCallbacks);
    for (CFIndex i = 0; i < count; i++) CFDictionaryAddValue(dictionary, keys[i], values[i]);
    table_of(dictionary)->isMutable = false;
    return dictionary;
}

CFDictionaryRef CFDictionaryCreateCopy(ALLOCATOR, CFDictionaryRef dictionary) {
    return (CFDictionaryRef)[(id)dictionary copy];
}

static void set_in(const void *key, const void *value, void *dictionary) {
    CFDictionarySetValue(dictionary, key, value);
}

// The copy of one of Foundation's retains its keys, and does not copy them.
CFMutableDictionaryRef CFDictionaryCreateMutableCopy(ALLOCATOR, __unused CFIndex capacity,
                                                     CFDictionaryRef dictionary) {
    if (table_of(dictionary)) return (CFMutableDictionaryRef)[(id)dictionary mutableCopy];
    CFMutableDictionaryRef copy = (CFMutableDictionaryRef)[ObjrtCFDictionary new];
    CFDictionaryApplyFunction(dictionary, set_in, copy);
    return copy;
}

CFIndex CFDictionaryGetCount(CFDictionaryRef dictionary) { return [(NSDictionary *)dictionary count]; }

const void *CFDictionaryGetValue(CFDictionaryRef dictionary, const void *key) {
    return [(id)dictionary objectForKey:(id)key];
}

Boolean CFDictionaryGetValueIfPresent(CFDictionaryRef dictionary, const void *key, const void **value) {
    const void *found = CFDictionaryGetValue(dictionary, key);
    Table *table = found ? NULL : table_of(dictionary);
    bool isPresent = found || (table && objrt_table_find(table, key));
    if (isPresent && value) *value = found;
    return isPresent;
}

Boolean CFDictionaryContainsKey(CFDictionaryRef dictionary, const void *key) {
    return CFDictionaryGetValueIfPresent(dictionary, key, NULL);
}

CFIndex CFDictionaryGetCountOfKey(CFDictionaryRef dictionary, const void *key) {
    return CFDictionaryContainsKey(dictionary, key);
}

static inline void each_pair(CFDictionaryRef dictionary, void (^visit)(const void *key, const void *value)) {
    Table *table = table_of(dictionary);
    if (table) EACH_SLOT(slot, table) visit(slot->key, slot->value);
    else for (id key in (NSDictionary *)dictionary) visit(key, [(id)dictionary objectForKey:key]);
}

void CFDictionaryApplyFunction(CFDictionaryRef dictionary, CFDictionaryApplierFunction applier,
                               void *context) {
    each_pair(dictionary, ^(const void *key, const void *value) { applier(key, value, context); });
}

void CFDictionaryGetKeysAndValues(CFDictionaryRef dictionary, const void **keys, const void **values) {
    __block CFIndex index = 0;
    each_pair(dictionary, ^(const void *key, const void *value) {
        if (keys) keys[index] = key;
        if (values) values[index] = value;
        index++;
    });
}

CFIndex CFDictionaryGetCountOfValue(CFDictionaryRef dictionary, const void *sought) {
    Table *table = table_of(dictionary);
    const Callbacks *callbacks = table ? &table->values : &kCFTypeDictionaryKeyCallBacks;
    __block CFIndex count = 0;
    each_pair(dictionary, ^(__unused const void *key, const void *value) {
        count += are_equal(callbacks, value, sought);
    });
    return count;
}

Boolean CFDictionaryContainsValue(CFDictionaryRef dictionary, const void *value) {
    return CFDictionaryGetCountOfValue(dictionary, value) > 0;
}

void CFDictionarySetValue(CFMutableDictionaryRef dictionary, const void *key, const void *value) {
    Table *table = table_of(dictionary);
    if (table) objrt_table_set(table, key, value);
    else [(id)dictionary setObject:(id)value forKey:(id)key];
}

void CFDictionaryAddValue(CFMutableDictionaryRef dictionary, const void *key, const void *value) {
    if (!CFDictionaryContainsKey(dictionary, key)) CFDictionarySetValue(dictionary, key, value);
}

void CFDictionaryReplaceValue(CFMutableDictionaryRef dictionary, const void *key, const void *value) {
    if (CFDictionaryContainsKey(dictionary, key)) CFDictionarySetValue(dictionary, key, value);
}

void CFDictionaryRemoveValue(CFMutableDictionaryRef dictionary, const void *key) {
    [(id)dictionary removeObjectForKey:(id)key];
}

void CFDictionaryRemoveAllValues(CFMutableDictionaryRef dictionary) { [(id)dictionary removeAllObjects]; }
