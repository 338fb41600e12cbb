// The subclass that an observed object is moved to, with the name and the ways of Apple's: OCMock, Aspects
// and ReactiveObjC all look for it. Each of its methods announces a change round the inherited one.

#import "ObjrtKeyObservation.h"
#import <objc/invocation.h>
#import <objc/runtime.h>
#include <fnmatch.h>

static NSString *const prefix = @"NSKVONotifying_";

typedef enum {
    Value,
    // The argument is the key, as for a dictionary.
    ValueOfArgument,
    AtIndex,
    AtIndexes,
    Member,
    Members,
} Shape;

// A method that changes a key. `Key` in its name stands for the key, with a capital.
typedef struct {
    NSString *name;
    Shape shape;
    // An NSKeyValueChange or an NSKeyValueSetMutationKind.
    NSUInteger kind;
    // The argument that the shape names.
    unsigned argument;
} Mutator;

static const Mutator mutators[] = {
    {@"setKey:", Value, 0, 2},
    {@"_setKey:", Value, 0, 2},
    {@"insertObject:inKeyAtIndex:", AtIndex, NSKeyValueChangeInsertion, 3},
    {@"insertKey:atIndexes:", AtIndexes, NSKeyValueChangeInsertion, 3},
    {@"removeObjectFromKeyAtIndex:", AtIndex, NSKeyValueChangeRemoval, 2},
    {@"removeKeyAtIndexes:", AtIndexes, NSKeyValueChangeRemoval, 2},
    {@"replaceObjectInKeyAtIndex:withObject:", AtIndex, NSKeyValueChangeReplacement, 2},
    {@"replaceKeyAtIndexes:withKey:", AtIndexes, NSKeyValueChangeReplacement, 2},
    {@"addKeyObject:", Member, NSKeyValueUnionSetMutation, 2},
    {@"addKey:", Members, NSKeyValueUnionSetMutation, 2},
    {@"removeKeyObject:", Member, NSKeyValueMinusSetMutation, 2},
    {@"removeKey:", Members, NSKeyValueMinusSetMutation, 2},
    {@"intersectKey:", Members, NSKeyValueIntersectSetMutation, 2},
};

static const Mutator dictionaryMutators[] = {
    {@"setObject:forKey:", ValueOfArgument, 0, 3},
    {@"removeObjectForKey:", ValueOfArgument, 0, 2},
};

// It lives for ever, as its IMP does.
typedef struct {
    const Mutator *mutator;
    NSString *key;
    SEL selector;
    Class superclass;
} Override;

static void callInherited(const Override *override, id invocation, id object, NSString *key) {
    // Libraries that hook a method call it under an alias.
    objrt_invocationSetSelector(invocation, override->selector);
    BOOL returned = NO;
    @try {
        if (!objrt_invocationInvokeSuper(invocation, override->superclass))
            [NSException raise:NSInternalInconsistencyException format:@"%s", objrt_lastError()];
        returned = YES;
    } @finally {
        if (!returned) objrt_abandonChange(object, key);
    }
}

static void announce(id invocation, void *context) {
    const Override *override = context;
    Shape shape = override->mutator->shape;
    NSUInteger kind = override->mutator->kind;
    id object = objrt_invocationGetTarget(invocation), key = override->key;
    union { id object; NSUInteger index; } argument = {0};
    if (shape != Value) objrt_invocationGetArgument(invocation, override->mutator->argument, &argument);

    if (shape == AtIndex || shape == AtIndexes) {
        id indexes = shape == AtIndex ? [NSIndexSet indexSetWithIndex:argument.index] : argument.object;
        [object willChange:kind valuesAtIndexes:indexes forKey:key];
        callInherited(override, invocation, object, key);
        [object didChange:kind valuesAtIndexes:indexes forKey:key];
    } else if (shape == Member || shape == Members) {
        id members = shape == Member ? [NSSet setWithObjects:argument.object, nil] : argument.object;
        // `addItems:` may be no accessor, and take an array.
        if (![members isKindOfClass:NSSet.class]) return callInherited(override, invocation, object, nil);
        [object willChangeValueForKey:key withSetMutation:kind usingObjects:members];
        callInherited(override, invocation, object, key);
        [object didChangeValueForKey:key withSetMutation:kind usingObjects:members];
    } else {
        // The dictionary may be the key's only owner.
        if (shape == ValueOfArgument) key = [[argument.object retain] autorelease];
        if (![key isKindOfClass:NSString.class]) return callInherited(override, invocation, object, nil);
        [object willChangeValueForKey:key];
        callInherited(override, invocation, object, key);
        [object didChangeValueForKey:key];
    }
}

static BOOL fits(const Mutator *mutator, Method method) {
    char type[2];
    method_getArgumentType(method, mutator->argument, type, sizeof type);
    if (mutator->shape == Value) return type[0] != 0;
    return mutator->shape == AtIndex ? type[0] && strchr("qQlL", type[0]) : type[0] == '@';
}

SEL objrt_selectorForKey(NSString *name, NSString *key) {
    NSUInteger split = MIN(key.length, 1);
    NSString *initial = [key substringToIndex:split].uppercaseString;
    NSString *word = [initial stringByAppendingString:[key substringFromIndex:split]];
    return NSSelectorFromString([name stringByReplacingOccurrencesOfString:@"Key" withString:word]);
}

static void addOverride(Class subclass, const Mutator *mutator, NSString *key) {
    SEL selector = objrt_selectorForKey(mutator->name, key);
    Class superclass = class_getSuperclass(subclass);
    Method inherited = class_getInstanceMethod(superclass, selector);
    if (!inherited || !fits(mutator, inherited)) return;
    Override *override = malloc(sizeof *override);
    *override = (Override){mutator, [key copy], selector, superclass};
    const char *types = method_getTypeEncoding(inherited);
    IMP imp = objrt_implementationWithHandler(types, announce, override);
    if (imp) class_addMethod(subclass, selector, imp, types);
    else NSLog(@"changes to %@ of %@ cannot be observed: %s", key, superclass, objrt_lastError());
}

// Each of these subclasses, and no other class, has the keys that it announces under this key.
static char announcedKeys;

static Class announcingAncestor(Class cls) {
    while (cls && !objc_getAssociatedObject(cls, &announcedKeys)) cls = class_getSuperclass(cls);
    return cls;
}

static Class statedClass(id self, __unused SEL _cmd) {
    Class original = class_getSuperclass(announcingAncestor(object_getClass(self)));
    // A hooked object goes on hiding its own subclass.
    BOOL isHooked = !fnmatch("*_Aspects_", class_getName(original), 0);
    return isHooked ? class_getSuperclass(original) : original;
}

static Class announcingSubclass(Class original) {
    NSString *name = [prefix stringByAppendingString:@(class_getName(original))];
    // A class that has been disposed of may have left its name behind.
    for (Class known; (known = objc_lookUpClass(name.UTF8String)); name = [name stringByAppendingString:@"_"])
        if (class_getSuperclass(known) == original) return known;
    Class subclass = objc_allocateClassPair(original, name.UTF8String, 0);
    class_addMethod(subclass, @selector(class), (IMP)statedClass, "#16@0:8");
    objc_registerClassPair(subclass);
    objc_setAssociatedObject(subclass, &announcedKeys, [NSMutableSet set], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    // With this key, the names stay as they are written.
    for (Class cls = original; cls; cls = class_getSuperclass(cls))
        if (cls == NSMutableDictionary.class)
            for (size_t i = 0; i < 2; i++) addOverride(subclass, &dictionaryMutators[i], @"key");
    return subclass;
}

void objrt_startAnnouncing(id object, NSString *key) {
    Class subclass = announcingAncestor(object_getClass(object));
    if (!subclass) object_setClass(object, subclass = announcingSubclass(object_getClass(object)));
    NSMutableSet *keys = objc_getAssociatedObject(subclass, &announcedKeys);
    if (!key.length || [keys containsObject:key]) return;
    [keys addObject:key];
    for (size_t i = 0; i < sizeof mutators / sizeof *mutators; i++) addOverride(subclass, &mutators[i], key);
}

void objrt_stopAnnouncing(id object) {
    Class cls = object_getClass(object);
    if (cls == announcingAncestor(cls)) object_setClass(object, class_getSuperclass(cls));
}
