// What Apple's NSOperation has and Base's lacks, and what follows when one finishes. In Base 1.31 an
// operation observes itself and its dependencies, so a subclass that observes anything can wait for ever.

#import "NSOperation+Private.h"
#import "overriding.h"

static char nameKey, qualityKey, dependentsKey;

// One of Base's ivars. A subclass may well have one of the same name.
static void *stateOf(NSOperation *operation, const char *name) {
    return (char *)operation + ivar_getOffset(class_getInstanceVariable(NSOperation.class, name));
}

// The class observes every operation.
@interface ObjrtOperationWatcher : NSObject
@end

@implementation ObjrtOperationWatcher

+ (void)observeValueForKeyPath:(__unused NSString *)path
                      ofObject:(NSOperation *)operation
                        change:(__unused NSDictionary *)change
                       context:(__unused void *)context {
    if (!operation.isFinished) return;
    [[operation retain] autorelease];
    [operation objrt_tellDependents];
    // The block is given up, since it often holds the operation.
    __block void (^completion)(void);
    [operation objrt_whileUnchanging:^{
        id *kept = stateOf(operation, "completionBlock");
        completion = [*kept autorelease], *kept = nil;
    }];
    NSConditionLock *finished = *(id *)stateOf(operation, "cond");
    [finished lock];
    [finished unlockWithCondition:1];
    if (completion) completion();
}

@end

@implementation NSOperation (Darwin)

@dynamic cancelled, executing, finished, ready;

+ (void)load {
    OBJRT_WRAP(self, init);
    OBJRT_WRAP(self, dealloc);
}

- (id)objrt_init __attribute__((objc_method_family(init))) {
    if (!(self = [self objrt_init])) return nil;
    [self addObserver:(id)ObjrtOperationWatcher.class forKeyPath:@"isFinished" options:0 context:NULL];
    [self removeObserver:self forKeyPath:@"isFinished"];
    return self;
}

- (void)objrt_dealloc {
    // Otherwise Base would stop observing the receiver a second time.
    *(BOOL *)stateOf(self, "finished") = YES;
    [self objrt_dealloc];
}

// Base 1.31 asks whether the other has finished and only then observes it, so it can wait for ever.
- (void)addDependency:(NSOperation *)other {
    if (![other isKindOfClass:NSOperation.class] || other == self)
        [NSException raise:NSInvalidArgumentException format:@"%@ is not another operation", other];
    [other objrt_whileUnchanging:^{
        [self objrt_whileUnchanging:^{ [self objrt_dependOn:other]; }];
    }];
    [self _updateReadyState];
}

// The receiver stays among the other's dependents, where it does no harm.
- (void)removeDependency:(NSOperation *)other {
    [other retain];
    [self objrt_whileUnchanging:^{
        NSMutableArray *dependencies = *(id *)stateOf(self, "dependencies");
        if (!dependencies || [dependencies indexOfObjectIdenticalTo:other] == NSNotFound) return;
        [self willChangeValueForKey:@"dependencies"];
        [dependencies removeObjectIdenticalTo:other];
        [self didChangeValueForKey:@"dependencies"];
        [self _updateReadyState];
    }];
    [other release];
}

- (void)objrt_tellDependents {
    __block NSArray *dependents;
    [self objrt_whileUnchanging:^{
        dependents = [objc_getAssociatedObject(self, &dependentsKey) allObjects];
        objc_setAssociatedObject(self, &dependentsKey, nil, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    }];
    for (NSOperation *dependent in dependents) [dependent _updateReadyState];
}

- (void)objrt_dependOn:(NSOperation *)other {
    NSMutableArray **dependencies = stateOf(self, "dependencies");
    if (!*dependencies) *dependencies = [NSMutableArray new];
    if ([*dependencies indexOfObjectIdenticalTo:other] != NSNotFound) return;
    [self willChangeValueForKey:@"dependencies"];
    [*dependencies addObject:other];
    [self didChangeValueForKey:@"dependencies"];
    NSPointerArray *dependents = objc_getAssociatedObject(other, &dependentsKey);
    if (!dependents) {
        dependents = [NSPointerArray weakObjectsPointerArray];
        objc_setAssociatedObject(other, &dependentsKey, dependents, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    }
    [dependents addPointer:self];
    BOOL *ready = stateOf(self, "ready");
    if (!*ready || other.isFinished || self.isCancelled || self.isExecuting || self.isFinished) return;
    [self willChangeValueForKey:@"isReady"];
    *ready = NO;
    [self didChangeValueForKey:@"isReady"];
}

- (void)objrt_whileUnchanging:(void (^)(void))work {
    NSRecursiveLock *lock = *(id *)stateOf(self, "lock");
    [lock lock];
    @try {
        work();
    } @finally {
        [lock unlock];
    }
}

// Base says no for every key, even a subclass's own, such as the state that `isFinished` depends on.
+ (BOOL)automaticallyNotifiesObserversForKey:(NSString *)key {
    static NSString *const announced[] = {
        @"isFinished", @"finished", @"isReady", @"ready", @"isExecuting", @"executing",
        @"isCancelled", @"cancelled", @"dependencies", @"queuePriority",
    };
    for (size_t i = 0; i < sizeof announced / sizeof *announced; i++)
        if ([key isEqualToString:announced[i]]) return NO;
    return [super automaticallyNotifiesObserversForKey:key];
}

// A change may be announced, and observed, under the name of the property or that of its getter.
#define SYNONYMS(property, Property)                                                               \
    + (NSSet *)keyPathsForValuesAffectingIs##Property { return [NSSet setWithObject:@ #property]; } \
    + (NSSet *)keyPathsForValuesAffecting##Property { return [NSSet setWithObject:@"is" #Property]; }

SYNONYMS(ready, Ready)
SYNONYMS(executing, Executing)
SYNONYMS(finished, Finished)
SYNONYMS(cancelled, Cancelled)

- (NSString *)name {
    return objc_getAssociatedObject(self, &nameKey);
}

- (void)setName:(NSString *)name {
    objc_setAssociatedObject(self, &nameKey, name, OBJC_ASSOCIATION_COPY);
}

- (NSQualityOfService)qualityOfService {
    return [objc_getAssociatedObject(self, &qualityKey) integerValue] ?: NSQualityOfServiceDefault;
}

- (void)setQualityOfService:(NSQualityOfService)quality {
    objc_setAssociatedObject(self, &qualityKey, @(quality), OBJC_ASSOCIATION_RETAIN);
}

- (BOOL)isAsynchronous {
    return NO;
}

- (BOOL)isConcurrent {
    return self.isAsynchronous;
}

@end
