// Keyed archives of hash tables, map tables and pointer arrays, for which Base 1.31 raises. A weak item
// is in the archive only if something else puts it there.

#import "overriding.h"
#import "slot.h"

static NSString *keyOf(NSString *name, id part) { return [NSString stringWithFormat:@"%@.%@", name, part]; }

static SlotRules ownedObjects(NSPointerFunctions *functions) {
    SlotRules rules = objrt_slot_rules(functions);
    if (!objrt_slots_hold_objects(&rules) || (rules.options & 0xFF) == NSPointerFunctionsOpaqueMemory)
        [NSException raise:NSInvalidArgumentException format:@"only strong and weak objects can be archived"];
    return rules;
}

static void encodeItems(NSCoder *coder, NSString *name, NSPointerFunctions *functions, id items) {
    SlotRules rules = ownedObjects(functions);
    [coder encodeInteger:(NSInteger)rules.options forKey:keyOf(name, @"options")];
    NSUInteger count = 0;
    for (id item in items) {
        if (objrt_slots_are_weak(&rules))
            [coder encodeConditionalObject:item forKey:keyOf(name, @(count++))];
        else
            [coder encodeObject:item forKey:keyOf(name, @(count++))];
    }
}

static NSPointerFunctions *decodeFunctions(NSCoder *coder, NSString *name) {
    NSPointerFunctionsOptions options = [coder decodeIntegerForKey:keyOf(name, @"options")];
    SlotRules rules = ownedObjects([NSPointerFunctions pointerFunctionsWithOptions:options]);
    return objrt_slot_functions(&rules);
}

static void decodeItems(NSCoder *coder, NSString *name, void (^take)(id item, NSUInteger index)) {
    for (NSUInteger i = 0; [coder containsValueForKey:keyOf(name, @(i))]; i++)
        take([coder decodeObjectForKey:keyOf(name, @(i))], i);
}

@implementation NSHashTable (Coding)

- (Class)classForCoder {
    return NSHashTable.class;
}

- (void)encodeWithCoder:(NSCoder *)coder {
    encodeItems(coder, @"items", self.pointerFunctions, self);
}

- (instancetype)initWithCoder:(NSCoder *)coder {
    self = [self initWithPointerFunctions:decodeFunctions(coder, @"items") capacity:0];
    decodeItems(coder, @"items", ^(id item, __unused NSUInteger i) { [self addObject:item]; });
    return self;
}

@end

@implementation NSMapTable (Coding)

- (Class)classForCoder {
    return NSMapTable.class;
}

- (void)encodeWithCoder:(NSCoder *)coder {
    ownedObjects(self.keyPointerFunctions), ownedObjects(self.valuePointerFunctions);
    NSArray *keys = self.keyEnumerator.allObjects;
    NSPointerArray *values = [NSPointerArray strongObjectsPointerArray];
    for (id key in keys) [values addPointer:[self objectForKey:key]];
    encodeItems(coder, @"keys", self.keyPointerFunctions, keys);
    encodeItems(coder, @"values", self.valuePointerFunctions, values);
}

- (instancetype)initWithCoder:(NSCoder *)coder {
    self = [self initWithKeyPointerFunctions:decodeFunctions(coder, @"keys")
                       valuePointerFunctions:decodeFunctions(coder, @"values")
                                    capacity:0];
    decodeItems(coder, @"keys", ^(id key, NSUInteger i) {
        id value = [coder decodeObjectForKey:keyOf(@"values", @(i))];
        if (key && value) [self setObject:value forKey:key];
    });
    return self;
}

@end

@implementation NSPointerArray (Coding)

// Base's concrete tables have methods of their own that raise.
+ (void)load {
    for (int i = 0; i < 4; i++) {
        Class concrete = objc_getClass(i & 1 ? "NSConcreteHashTable" : "NSConcreteMapTable");
        SEL name = i & 2 ? @selector(encodeWithCoder:) : @selector(initWithCoder:);
        Method inherited = class_getInstanceMethod(class_getSuperclass(concrete), name);
        class_replaceMethod(concrete, name, method_getImplementation(inherited),
                            method_getTypeEncoding(inherited));
    }
}

- (Class)classForCoder {
    return NSPointerArray.class;
}

- (void)encodeWithCoder:(NSCoder *)coder {
    encodeItems(coder, @"items", self.pointerFunctions, self);
}

- (instancetype)initWithCoder:(NSCoder *)coder {
    self = [self initWithPointerFunctions:decodeFunctions(coder, @"items")];
    decodeItems(coder, @"items", ^(id item, __unused NSUInteger i) { [self addPointer:item]; });
    return self;
}

@end
