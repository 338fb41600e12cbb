// Key-value observing, in place of Base 1.31's. That one hides its subclass, which is lost when a library
// gives the object another. It also changes a dictionary that it has given to an observer, drops
// notifications when threads overlap, and raises when an observed object dies.

#import "ObjrtKeyObservation.h"
#import "overriding.h"

static void removeObserver(id object, id observer, NSString *keyPath, void **context) {
    ObjrtObservationTable *table = objrt_observationTable(object);
    NSString *key = [keyPath componentsSeparatedByString:@"."].firstObject;
    objrt_lockObservations();
    ObjrtKeyObservation *newest = nil;
    for (ObjrtKeyObservation *it in key ? [table observationsOfKey:key] : nil)
        if (!it->parent && it->observer == observer && [it->keyPath isEqualToString:keyPath] &&
            (!context || it->context == *context))
            newest = it;
    [newest end];
    if (newest && table.isEmpty) objrt_stopAnnouncing(object);
    objrt_unlockObservations();
    if (newest) return;
    [NSException raise:NSRangeException
                format:@"%p does not observe \"%@\" of <%@ %p>", observer, keyPath, [object class], object];
}

static NSSet *setMinus(NSSet *set, NSSet *other) {
    NSMutableSet *difference = [[set mutableCopy] autorelease];
    [difference minusSet:other];
    return difference;
}

@implementation NSObject (DarwinObserving)

+ (void)load {
    OBJRT_WRAP(self, setValue:forKey:);
}

// Base announces the change, and does not end it if there is no such key.
- (void)objrt_setValue:(id)value forKey:(NSString *)key {
    @try {
        [self objrt_setValue:value forKey:key];
    } @catch (id thrown) {
        objrt_abandonChange(self, key);
        @throw;
    }
}

- (void *)observationInfo {
    ObjrtObservationTable *table = objrt_observationTable(self);
    return table.isEmpty ? nil : table;
}

- (void)addObserver:(NSObject *)observer
         forKeyPath:(NSString *)keyPath
            options:(NSKeyValueObservingOptions)options
            context:(void *)context {
    if (!keyPath) [NSException raise:NSInvalidArgumentException format:@"the key path to observe is nil"];
    ObjrtKeyObservation *observation = [[ObjrtKeyObservation alloc] initWithObject:self keyPath:keyPath];
    [observation autorelease];
    observation->observer = observer, observation->options = options, observation->context = context;
    @try {
        [observation start];
    } @catch (id thrown) {
        [observation end];
        @throw;
    }
    if (options & NSKeyValueObservingOptionInitial) objrt_tellInitialValue(observation);
}

- (void)removeObserver:(NSObject *)observer forKeyPath:(NSString *)keyPath {
    removeObserver(self, observer, keyPath, NULL);
}

- (void)removeObserver:(NSObject *)observer forKeyPath:(NSString *)keyPath context:(void *)context {
    removeObserver(self, observer, keyPath, &context);
}

- (void)willChangeValueForKey:(NSString *)key {
    objrt_willChange(self, key, nil);
}

- (void)didChangeValueForKey:(NSString *)key {
    objrt_didChange(self, key);
}

- (void)willChange:(NSKeyValueChange)kind valuesAtIndexes:(NSIndexSet *)indexes forKey:(NSString *)key {
    objrt_willChange(self, key, ^(ObjrtKeyObservation *it, NSMutableDictionary *change) {
        NSKeyValueObservingOptions options = it->options;
        change[NSKeyValueChangeKindKey] = @(kind);
        change[NSKeyValueChangeIndexesKey] = [[indexes copy] autorelease];
        if (options & NSKeyValueObservingOptionOld && kind != NSKeyValueChangeInsertion)
            change[NSKeyValueChangeOldKey] = [[self valueForKey:key] objectsAtIndexes:indexes];
    });
}

- (void)didChange:(__unused NSKeyValueChange)kind
    valuesAtIndexes:(__unused NSIndexSet *)indexes
             forKey:(NSString *)key {
    objrt_didChange(self, key);
}

- (void)willChangeValueForKey:(NSString *)key
              withSetMutation:(NSKeyValueSetMutationKind)mutation
                 usingObjects:(NSSet *)objects {
    NSKeyValueChange kind = mutation == NSKeyValueUnionSetMutation ? NSKeyValueChangeInsertion
                            : mutation == NSKeyValueSetSetMutation ? NSKeyValueChangeReplacement
                                                                   : NSKeyValueChangeRemoval;
    objrt_willChange(self, key, ^(ObjrtKeyObservation *it, NSMutableDictionary *change) {
        NSKeyValueObservingOptions options = it->options;
        change[NSKeyValueChangeKindKey] = @(kind);
        if (!(options & (NSKeyValueObservingOptionOld | NSKeyValueObservingOptionNew))) return;
        id members = [self valueForKey:key];
        if (![members isKindOfClass:NSSet.class]) members = [NSSet set];
        NSSet *kept = mutation == NSKeyValueMinusSetMutation ? setMinus(members, objects) : objects;
        if (options & NSKeyValueObservingOptionOld && kind != NSKeyValueChangeInsertion)
            change[NSKeyValueChangeOldKey] = setMinus(members, kept);
        if (options & NSKeyValueObservingOptionNew && kind != NSKeyValueChangeRemoval)
            change[NSKeyValueChangeNewKey] = setMinus(objects, members);
    });
}

- (void)didChangeValueForKey:(NSString *)key
             withSetMutation:(__unused NSKeyValueSetMutationKind)mutation
                usingObjects:(__unused NSSet *)objects {
    objrt_didChange(self, key);
}

// Base's NSUserDefaults sends this once the value has changed.
- (void)_notifyObserversOfChangeForKey:(NSString *)key oldValue:(id)old newValue:(id)new {
    objrt_willChange(self, key, ^(ObjrtKeyObservation *it, NSMutableDictionary *change) {
        NSKeyValueObservingOptions options = it->options;
        if (options & NSKeyValueObservingOptionOld) change[NSKeyValueChangeOldKey] = old ?: NSNull.null;
        if (options & NSKeyValueObservingOptionNew) change[NSKeyValueChangeNewKey] = new ?: NSNull.null;
    });
    objrt_didChange(self, key);
}

@end
