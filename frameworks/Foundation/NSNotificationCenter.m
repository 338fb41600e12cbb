// Delivers notifications as Apple's center does: in the order that observers were added, waiting for an
// observer's queue, and letting an exception reach the poster. Base 1.31 does none of the three.
//
// Observers that were added before this library was loaded stay in Base's table, and are called first.

#import <objc/objc-arc.h>
#import <objc/message.h>
#import <os/lock.h>

#import "overriding.h"

@interface NSNotificationCenter (Base)
- (void)_postAndRelease:(NSNotification *)notification;
@end

// The observer that stands for a block.
@interface ObjrtBlockObserver : NSObject
@property(nonatomic, retain) NSOperationQueue *queue;
@property(nonatomic, copy) GSNotificationBlock block;
@end

@implementation ObjrtBlockObserver

- (void)deliver:(NSNotification *)notification {
    if (!_queue || _queue == NSOperationQueue.currentQueue) return _block(notification);
    NSOperation *operation = [NSBlockOperation blockOperationWithBlock:^{ _block(notification); }];
    [_queue addOperations:@[ operation ] waitUntilFinished:YES];
}

- (void)dealloc {
    [_queue release], [_block release];
    [super dealloc];
}

@end

@interface ObjrtObservation : NSObject {
@public
    id weakObserver;
    id ownedObserver;             // Only one that stands for a block.
    const void *observer, *sender;  // Addresses, which are only compared.
    SEL selector;
    id name;  // NSNull for any.
    unsigned long long order;
    _Atomic BOOL removed;
}
@end

@implementation ObjrtObservation

- (void)dealloc {
    objc_destroyWeak(&weakObserver);
    [ownedObserver release], [name release];
    [super dealloc];
}

@end

// Each observation is in two lists. One lock guards those of every center, and no observer's code runs
// under it.
@interface ObjrtObservations : NSObject {
@public
    NSMutableDictionary<id, NSMapTable *> *byName;  // And then by sender, with NULL for any.
    NSMapTable *byObserver;
}
@end

static os_unfair_lock lock;

static NSMapTable *newListsByAddress(void) {
    return NSCreateMapTable(NSNonOwnedPointerOrNullMapKeyCallBacks, NSObjectMapValueCallBacks, 0);
}

static NSMutableArray *listAt(NSMapTable *lists, const void *address) {
    return lists ? NSMapGet(lists, address) : nil;
}

static void addToList(NSMapTable *lists, const void *address, ObjrtObservation *observation) {
    if (listAt(lists, address)) return [listAt(lists, address) addObject:observation];
    NSMutableArray *list = [[NSMutableArray alloc] initWithObjects:&observation count:1];
    NSMapInsert(lists, address, list);
    [list release];
}

static void removeFromList(NSMapTable *lists, const void *address, ObjrtObservation *observation) {
    NSMutableArray *list = listAt(lists, address);
    [list removeObjectIdenticalTo:observation];
    if (!list.count) NSMapRemove(lists, address);
}

@implementation ObjrtObservations

// Call it with the lock.
static ObjrtObservations *observationsOf(NSNotificationCenter *center) {
    static char key;
    ObjrtObservations *table = objc_getAssociatedObject(center, &key);
    if (table) return table;
    table = [ObjrtObservations new];
    table->byName = [NSMutableDictionary new], table->byObserver = newListsByAddress();
    objc_setAssociatedObject(center, &key, table, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    [table release];
    return table;
}

- (void)add:(ObjrtObservation *)observation {
    static unsigned long long added;
    observation->order = added++;
    if (!byName[observation->name]) {
        NSMapTable *lists = newListsByAddress();
        byName[observation->name] = lists;
        [lists release];
    }
    addToList(byName[observation->name], observation->sender, observation);
    addToList(byObserver, observation->observer, observation);
}

// The caller keeps the observation until it has let go of the lock.
- (void)remove:(ObjrtObservation *)observation {
    if (observation->removed) return;
    observation->removed = YES;
    removeFromList(byObserver, observation->observer, observation);
    removeFromList(byName[observation->name], observation->sender, observation);
    if (!byName[observation->name].count) [byName removeObjectForKey:observation->name];
}

- (void)dealloc {
    [byName release], [byObserver release];
    [super dealloc];
}

@end

static NSInteger compareOrder(id one, id other, __unused void *context) {
    return ((ObjrtObservation *)one)->order < ((ObjrtObservation *)other)->order ? -1 : 1;
}

@implementation NSNotificationCenter (Darwin)

+ (void)load {
    OBJRT_WRAP(self, removeObserver:name:object:);
    OBJRT_WRAP(self, _postAndRelease:);
}

- (void)addObserver:(id)observer selector:(SEL)selector name:(NSString *)name object:(id)sender {
    if (!observer) return;
    if (!selector) [NSException raise:NSInvalidArgumentException format:@"the observer's selector is NULL"];
    ObjrtObservation *observation = [ObjrtObservation new];
    objc_initWeak(&observation->weakObserver, observer);
    if (object_getClass(observer) == ObjrtBlockObserver.class) observation->ownedObserver = [observer retain];
    observation->observer = observer, observation->sender = sender, observation->selector = selector;
    observation->name = name ? [name copy] : [NSNull.null retain];
    os_unfair_lock_lock(&lock);
    [observationsOf(self) add:observation];
    os_unfair_lock_unlock(&lock);
    [observation release];
}

- (id)addObserverForName:(NSString *)name
                  object:(id)sender
                   queue:(NSOperationQueue *)queue
              usingBlock:(GSNotificationBlock)block {
    if (!block) [NSException raise:NSInvalidArgumentException format:@"the observer's block is nil"];
    ObjrtBlockObserver *observer = [[ObjrtBlockObserver new] autorelease];
    observer.queue = queue, observer.block = block;
    [self addObserver:observer selector:@selector(deliver:) name:name object:sender];
    return observer;
}

- (void)objrt_removeObserver:(id)observer name:(NSString *)name object:(id)sender {
    if (!observer) return;
    [self objrt_removeObserver:observer name:name object:sender];
    os_unfair_lock_lock(&lock);
    ObjrtObservations *table = observationsOf(self);
    NSArray *candidates = [listAt(table->byObserver, observer) copy];
    for (ObjrtObservation *observation in candidates)
        if ((!name || [name isEqual:observation->name]) && (!sender || sender == observation->sender))
            [table remove:observation];
    os_unfair_lock_unlock(&lock);
    [candidates release];
}

- (void)objrt_deliver:(NSNotification *)notification to:(ObjrtObservation *)observation {
    if (observation->removed) return;
    id observer = objc_loadWeakRetained(&observation->weakObserver);
    if (!observer) {
        os_unfair_lock_lock(&lock);
        [observationsOf(self) remove:observation];
        os_unfair_lock_unlock(&lock);
    }
    @try {
        ((void (*)(id, SEL, id))objc_msgSend)(observer, observation->selector, notification);
    } @finally {
        [observer release];
    }
}

- (void)objrt__postAndRelease:(NSNotification *)notification {
    NSMutableArray *matches = [NSMutableArray new];
    @try {
        [self objrt__postAndRelease:[notification retain]];
        id names[] = {notification.name, NSNull.null}, sender = notification.object;
        os_unfair_lock_lock(&lock);
        for (int i = 0; i < 2; i++) {
            NSMapTable *lists = observationsOf(self)->byName[names[i]];
            for (id observation in listAt(lists, NULL)) [matches addObject:observation];
            for (id observation in sender ? listAt(lists, sender) : nil) [matches addObject:observation];
        }
        os_unfair_lock_unlock(&lock);
        [matches sortUsingFunction:compareOrder context:NULL];
        for (ObjrtObservation *observation in matches) [self objrt_deliver:notification to:observation];
    } @finally {
        [matches release], [notification release];
    }
}

@end
