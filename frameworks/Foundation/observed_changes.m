// Tells observers of a change: what they are to hear is gathered before it, and sent after it.

#import "ObjrtKeyObservation.h"
#include <pthread.h>

// What has been announced with `willChange...`, until `didChange...`.
__attribute__((visibility("hidden")))
@interface ObjrtOpenChange : NSObject {
  @public
    NSString *key;
    pthread_t thread;
    // Base's `setValue:forKey:` and collection proxies announce what the accessor then announces again.
    NSUInteger depth;
    NSArray<ObjrtKeyObservation *> *observations;
    // Each topmost observation once, and what its observer is to be told.
    NSMutableArray<ObjrtKeyObservation *> *audience;
    NSMutableArray<NSMutableDictionary *> *changes;
}
@end

@implementation ObjrtOpenChange
- (void)dealloc {
    [key release], [observations release], [audience release], [changes release];
    [super dealloc];
}
@end

static id valueOrNull(ObjrtKeyObservation *observation) {
    return [observation->object valueForKeyPath:observation->keyPath] ?: NSNull.null;
}

static void tell(ObjrtKeyObservation *observation, NSDictionary *change) {
    if (observation->hasEnded) return;
    [observation->observer observeValueForKeyPath:observation->keyPath
                                         ofObject:observation->object
                                           change:change
                                          context:observation->context];
}

static NSMutableDictionary *setting(void) {
    return [[@{NSKeyValueChangeKindKey : @(NSKeyValueChangeSetting)} mutableCopy] autorelease];
}

// The caller holds the lock.
static ObjrtOpenChange *findOpenChange(ObjrtObservationTable *table, NSString *key) {
    for (ObjrtOpenChange *open in table.openChanges)
        if (pthread_equal(open->thread, pthread_self()) && [open->key isEqualToString:key]) return open;
    return nil;
}

// Nil if nobody observes the key, or if this thread is already changing it.
static ObjrtOpenChange *openChange(id object, NSString *key) {
    ObjrtObservationTable *table = objrt_observationTable(object);
    if (!table || !key) return nil;
    objrt_lockObservations();
    ObjrtOpenChange *outer = findOpenChange(table, key), *open = nil;
    NSArray *observations = [table observationsOfKey:key];
    if (outer) {
        outer->depth++;
    } else if (observations) {
        open = [[ObjrtOpenChange new] autorelease];
        open->key = [key copy], open->thread = pthread_self(), open->observations = [observations retain];
        open->audience = [NSMutableArray new], open->changes = [NSMutableArray new];
        [table.openChanges addObject:open];
    }
    objrt_unlockObservations();
    return open;
}

// Nil unless this ends the outermost announcement.
static ObjrtOpenChange *closeChange(id object, NSString *key) {
    ObjrtObservationTable *table = objrt_observationTable(object);
    if (!table || !key) return nil;
    objrt_lockObservations();
    ObjrtOpenChange *open = [[findOpenChange(table, key) retain] autorelease];
    if (open && open->depth) open->depth--, open = nil;
    if (open) [table.openChanges removeObjectIdenticalTo:open];
    objrt_unlockObservations();
    return open;
}

void objrt_abandonChange(id object, NSString *key) {
    closeChange(object, key);
}

static void prepare(ObjrtOpenChange *open, ObjrtKeyObservation *observation, ObjrtDescriber describe) {
    // To the observer of a key that depends on this one, or of a path through it, any change is a setting.
    BOOL isDirect = !observation->rest;
    ObjrtKeyObservation *top = observation;
    for (; top->parent; top = top->parent) isDirect = isDirect && !top->isCause;
    if (top->hasEnded) return;
    // An observation is older than those under it, so only they can be repeats.
    if (top != observation && [open->audience indexOfObjectIdenticalTo:top] != NSNotFound) return;

    NSMutableDictionary *change = setting();
    if (describe && isDirect) describe(top, change);
    else if (top->options & NSKeyValueObservingOptionOld) change[NSKeyValueChangeOldKey] = valueOrNull(top);
    [open->audience addObject:top], [open->changes addObject:change];
    if (top->options & NSKeyValueObservingOptionPrior) {
        NSMutableDictionary *prior = [[change mutableCopy] autorelease];
        [prior removeObjectForKey:NSKeyValueChangeNewKey];
        prior[NSKeyValueChangeNotificationIsPriorKey] = @YES;
        tell(top, prior);
    }
}

void objrt_willChange(id object, NSString *key, ObjrtDescriber describe) {
    ObjrtOpenChange *open = openChange(object, key);
    if (!open) return;
    @try {
        for (ObjrtKeyObservation *observation in open->observations) prepare(open, observation, describe);
    } @catch (id thrown) {
        objrt_abandonChange(object, key);
        @throw;
    }
}

static void addNewValue(ObjrtKeyObservation *observation, NSMutableDictionary *change) {
    BOOL isRemoval = [change[NSKeyValueChangeKindKey] integerValue] == NSKeyValueChangeRemoval;
    if (!(observation->options & NSKeyValueObservingOptionNew) || isRemoval) return;
    if (observation->hasEnded || change[NSKeyValueChangeNewKey]) return;
    NSIndexSet *indexes = change[NSKeyValueChangeIndexesKey];
    id value = valueOrNull(observation);
    change[NSKeyValueChangeNewKey] = indexes ? [value objectsAtIndexes:indexes] : value;
}

void objrt_didChange(id object, NSString *key) {
    ObjrtOpenChange *open = closeChange(object, key);
    if (!open) return;
    for (ObjrtKeyObservation *observation in open->observations) {
        [observation followValue];
        for (ObjrtKeyObservation *below = observation; below->parent; below = below->parent)
            if (below->isCause) [below->parent followValue];
    }
    // The newest observer is told first, as by Apple's. An object that one of them frees ends the rest.
    for (NSUInteger i = open->audience.count; i--;) {
        addNewValue(open->audience[i], open->changes[i]);
        tell(open->audience[i], open->changes[i]);
    }
}

void objrt_tellInitialValue(ObjrtKeyObservation *observation) {
    NSMutableDictionary *change = setting();
    addNewValue(observation, change);
    tell(observation, change);
}
