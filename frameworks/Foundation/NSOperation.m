// What Apple's NSOperation has and Base's lacks.

#import "NSOperation+Private.h"
#import "overriding.h"

static char nameKey, qualityKey;

// One of Base's ivars. A subclass may well have one of the same name.
static void *stateOf(NSOperation *operation, const char *name) {
    return (char *)operation + ivar_getOffset(class_getInstanceVariable(NSOperation.class, name));
}

@implementation NSOperation (Darwin)

@dynamic cancelled, executing, finished, ready;

// Base 1.31 asks whether the other has finished and only then observes it, so it can wait for ever. It
// also stops observing each dependency as it is removed, even one that it never observed.
- (void)addDependency:(NSOperation *)other {
    if (![other isKindOfClass:NSOperation.class] || other == self)
        [NSException raise:NSInvalidArgumentException format:@"%@ is not another operation", other];
    [other objrt_whileUnchanging:^{
        [self objrt_whileUnchanging:^{ [self objrt_dependOn:other]; }];
    }];
    [self _updateReadyState];
}

+ (void)load {
    OBJRT_WRAP(self, removeDependency:);
}

// Base's `dealloc` sends this, and must wait while the other is telling the receiver that it has finished.
- (void)objrt_removeDependency:(NSOperation *)other {
    [other retain];
    [other objrt_whileUnchanging:^{ [self objrt_removeDependency:other]; }];
    [other release];
}

- (void)objrt_dependOn:(NSOperation *)other {
    NSMutableArray **dependencies = stateOf(self, "dependencies");
    if (!*dependencies) *dependencies = [NSMutableArray new];
    if ([*dependencies indexOfObjectIdenticalTo:other] != NSNotFound) return;
    [self willChangeValueForKey:@"dependencies"];
    [*dependencies addObject:other];
    [self didChangeValueForKey:@"dependencies"];
    [other addObserver:self forKeyPath:@"isFinished" options:0 context:NULL];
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

// A subclass may announce a change under the name of the property, or that of its getter.
+ (NSSet *)keyPathsForValuesAffectingIsFinished {
    return [NSSet setWithObject:@"finished"];
}

+ (NSSet *)keyPathsForValuesAffectingIsReady {
    return [NSSet setWithObject:@"ready"];
}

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
