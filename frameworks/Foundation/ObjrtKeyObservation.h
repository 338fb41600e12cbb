// Who observes what. An observation of `a.b` watches the key `a` of its object. Under it are others: one of
// `b` in the value of `a`, and one of each key path that `a` depends on. Only the topmost has an observer.

#import <Foundation/Foundation.h>

#pragma GCC visibility push(hidden)

@class ObjrtObservationTable;

@interface ObjrtKeyObservation : NSObject {
  @public
    // Neither is retained.
    id object, observer;
    NSString *keyPath;
    NSKeyValueObservingOptions options;
    void *context;

    // The key path's first key, and the rest of it or nil.
    NSString *key, *rest;
    ObjrtKeyObservation *parent;
    // Whether the parent's key depends on this key path.
    BOOL isCause;
    _Atomic(BOOL) hasEnded;
}
- (instancetype)initWithObject:(id)object keyPath:(NSString *)keyPath;
- (void)start;
- (void)end;
// Moves the observation of the rest of the key path to the key's present value.
- (void)followValue;
@end

// An object's observations, and the changes that it has announced. It lives as long as the object.
@interface ObjrtObservationTable : NSObject
// Oldest first.
- (NSArray<ObjrtKeyObservation *> *)observationsOfKey:(NSString *)key;
@property(readonly) BOOL isEmpty;
// To be used only under `objrt_lockObservations`.
@property(readonly) NSMutableArray *openChanges;
@end

// Nil if the object has never been observed.
ObjrtObservationTable *objrt_observationTable(id object);

// One recursive lock for every table. No observer or accessor is called under it.
void objrt_lockObservations(void);
void objrt_unlockObservations(void);

// The selector whose name has the key, with a capital, in place of `Key`.
SEL objrt_selectorForKey(NSString *name, NSString *key);

// Moves the object to a subclass whose accessors for the key announce their changes, and back.
void objrt_startAnnouncing(id object, NSString *key);
void objrt_stopAnnouncing(id object);

// Fills in what an observer is told of a change that has not yet happened. Without one, it is a setting.
typedef void (^ObjrtDescriber)(ObjrtKeyObservation *, NSMutableDictionary *change);

void objrt_willChange(id object, NSString *key, ObjrtDescriber describe);
void objrt_didChange(id object, NSString *key);
void objrt_tellInitialValue(ObjrtKeyObservation *observation);
// Forgets a change that this thread has announced, and that threw.
void objrt_abandonChange(id object, NSString *key);

#pragma GCC visibility pop
