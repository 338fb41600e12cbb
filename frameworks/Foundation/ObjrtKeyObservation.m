// Starts and ends observations, and keeps each in the table of its object.

#import "ObjrtKeyObservation.h"
#import <objc/runtime.h>
#include <pthread.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static char tableKey;

void objrt_lockObservations(void) {
    pthread_mutex_lock(&lock);
}

void objrt_unlockObservations(void) {
    pthread_mutex_unlock(&lock);
}

ObjrtObservationTable *objrt_observationTable(id object) {
    return objc_getAssociatedObject(object, &tableKey);
}

@interface ObjrtObservationTable () {
  @public
    NSMutableDictionary<NSString *, NSArray *> *_byKey;
}
@end

@interface ObjrtKeyObservation () {
  @public
    // Not retained, and nil once the object has gone. The lock guards these three.
    ObjrtObservationTable *_table;
    ObjrtKeyObservation *_inValue;
    NSArray<ObjrtKeyObservation *> *_causes;
}
@end

@implementation ObjrtObservationTable

- (instancetype)init {
    if (!(self = [super init])) return nil;
    _byKey = [NSMutableDictionary new];
    _openChanges = [NSMutableArray new];
    return self;
}

// An object may die while it is observed.
- (void)dealloc {
    @autoreleasepool {
        objrt_lockObservations();
        for (NSArray *observations in _byKey.allValues)
            for (ObjrtKeyObservation *observation in observations) [observation end];
        objrt_unlockObservations();
    }
    [_byKey release], [_openChanges release];
    [super dealloc];
}

- (NSArray *)observationsOfKey:(NSString *)key {
    objrt_lockObservations();
    NSArray *observations = [_byKey[key] retain];
    objrt_unlockObservations();
    return [observations autorelease];
}

- (BOOL)isEmpty {
    objrt_lockObservations();
    BOOL isEmpty = !_byKey.count;
    objrt_unlockObservations();
    return isEmpty;
}

@end

// Such a value announces no change, and may be shared or tagged.
static BOOL isConstant(id value) {
    Class kinds[] = {NSString.class, NSValue.class, NSDate.class, NSNull.class, NSArray.class, NSSet.class};
    for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
        if ([value isKindOfClass:kinds[i]]) return YES;
    return [value isKindOfClass:NSDictionary.class] && ![value isKindOfClass:NSMutableDictionary.class];
}

@implementation ObjrtKeyObservation

- (instancetype)initWithObject:(id)anObject keyPath:(NSString *)aKeyPath {
    if (!(self = [super init])) return nil;
    object = anObject;
    keyPath = [aKeyPath copy];
    NSUInteger dot = [keyPath rangeOfString:@"." options:NSLiteralSearch].location;
    key = [dot == NSNotFound ? keyPath : [keyPath substringToIndex:dot] retain];
    rest = dot == NSNotFound ? nil : [[keyPath substringFromIndex:dot + 1] retain];
    return self;
}

- (void)dealloc {
    [keyPath release], [key release], [rest release], [parent release];
    [super dealloc];
}

// Nil if it would be under itself, as when two keys depend on each other.
- (ObjrtKeyObservation *)childWithObject:(id)value keyPath:(NSString *)path {
    for (ObjrtKeyObservation *above = self; above; above = above->parent)
        if (above->object == value && [above->keyPath isEqualToString:path]) return nil;
    ObjrtKeyObservation *child = [[ObjrtKeyObservation alloc] initWithObject:value keyPath:path];
    child->parent = [self retain];
    return [child autorelease];
}

- (void)start {
    Class cls = [object class];
    BOOL isAutomatic = !object_isClass(object) && [cls automaticallyNotifiesObserversForKey:key] &&
                       !isConstant(object);
    NSMutableArray *causes = [NSMutableArray array];
    for (NSString *path in [cls keyPathsForValuesAffectingValueForKey:key]) {
        ObjrtKeyObservation *cause = [self childWithObject:object keyPath:path];
        if (cause) cause->isCause = YES, [causes addObject:cause];
    }

    objrt_lockObservations();
    if (!hasEnded) {
        if (!(_table = objrt_observationTable(object))) {
            _table = [ObjrtObservationTable new];
            objc_setAssociatedObject(object, &tableKey, _table, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
            [_table release];
        }
        _table->_byKey[key] = [_table->_byKey[key] ?: @[] arrayByAddingObject:self];
        _causes = [causes retain];
        if (isAutomatic) objrt_startAnnouncing(object, key);
    }
    objrt_unlockObservations();

    if (hasEnded) return;
    for (ObjrtKeyObservation *cause in causes) [cause start];
    [self followValue];
}

- (void)followValue {
    if (!rest || hasEnded) return;
    id value = [object valueForKey:key];
    if ([value isProxy]) value = [value valueForKey:@"self"];
    ObjrtKeyObservation *next = value && !isConstant(value) ? [self childWithObject:value keyPath:rest] : nil;

    objrt_lockObservations();
    if (hasEnded) next = nil;
    [_inValue end], [_inValue release];
    _inValue = [next retain];
    objrt_unlockObservations();
    [next start];
}

// It does not touch the object, which may have gone.
- (void)end {
    [self retain];
    objrt_lockObservations();
    hasEnded = YES;
    if (_table) {
        NSMutableArray *others = [_table->_byKey[key] mutableCopy];
        [others removeObjectIdenticalTo:self];
        if (others.count) _table->_byKey[key] = others;
        else [_table->_byKey removeObjectForKey:key];
        [others release];
    }
    for (ObjrtKeyObservation *cause in _causes) [cause end];
    [_inValue end];
    [_causes release], [_inValue release];
    _table = nil, _causes = nil, _inValue = nil;
    objrt_unlockObservations();
    [self release];
}

@end
