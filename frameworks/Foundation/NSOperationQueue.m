// Runs operations on dispatch queues. Base 1.31 uses threads of its own, even for the main queue, and
// takes an operation for finished once its `start` has returned. It still keeps a queue's name, its
// limit and whether it is suspended.

#import <os/lock.h>

#import "NSOperation+Private.h"
#import "overriding.h"

// How many operations run at once if the queue sets no limit.
enum { DEFAULT_LIMIT = 32 };

static _Thread_local NSOperationQueue *currentQueue;
static char scheduleKey, enqueuedKey;

// One queue's operations. An operation announces changes while it holds its own lock, so nothing that
// may take that lock is sent under this one.
@interface ObjrtSchedule : NSObject {
@public
    NSOperationQueue *queue;  // Retained once for each operation.
    NSCondition *lock;
    NSMutableArray<NSOperation *> *unfinished, *ready;
    NSHashTable<NSOperation *> *waiting, *running;
    NSOperation *barrier;  // The last one, until it has finished.
    dispatch_queue_t underlyingQueue;
    NSQualityOfService quality;
}
@end

static long priorityOf(NSQualityOfService quality) {
    if (quality >= NSQualityOfServiceUserInitiated) return DISPATCH_QUEUE_PRIORITY_HIGH;
    if (quality == NSQualityOfServiceUtility) return DISPATCH_QUEUE_PRIORITY_LOW;
    if (quality == NSQualityOfServiceBackground) return DISPATCH_QUEUE_PRIORITY_BACKGROUND;
    return DISPATCH_QUEUE_PRIORITY_DEFAULT;
}

@implementation ObjrtSchedule

- (instancetype)initWithQueue:(NSOperationQueue *)owner {
    if (!(self = [super init])) return nil;
    queue = owner;
    lock = [NSCondition new];
    unfinished = [NSMutableArray new], ready = [NSMutableArray new];
    waiting = NSCreateHashTable(NSNonOwnedPointerHashCallBacks, 0);
    running = NSCreateHashTable(NSNonOwnedPointerHashCallBacks, 0);
    BOOL isMain = owner == NSOperationQueue.mainQueue;
    underlyingQueue = isMain ? dispatch_get_main_queue() : nil;
    quality = isMain ? NSQualityOfServiceUserInteractive : NSQualityOfServiceDefault;
    return self;
}

- (void)dealloc {
    [lock release], [unfinished release], [ready release], [waiting release], [running release];
    [underlyingQueue release];
    [super dealloc];
}

// Changes the list of unfinished operations, which the queue's observers can watch.
- (void)changeOperations:(void (^)(void))change {
    [queue willChangeValueForKey:@"operations"];
    [queue willChangeValueForKey:@"operationCount"];
    [lock lock];
    change();
    [lock broadcast];
    [lock unlock];
    [queue didChangeValueForKey:@"operationCount"];
    [queue didChangeValueForKey:@"operations"];
}

- (void)add:(NSOperation *)operation asBarrier:(BOOL)isBarrier {
    if (![operation isKindOfClass:NSOperation.class] || operation.isExecuting || operation.isFinished ||
        objc_getAssociatedObject(operation, &enqueuedKey))
        [NSException raise:NSInvalidArgumentException
                    format:@"%@ is not an operation that has yet to be enqueued and started", operation];
    objc_setAssociatedObject(operation, &enqueuedKey, @YES, OBJC_ASSOCIATION_RETAIN);
    [queue retain];
    __block NSArray *earlier = nil;
    [self changeOperations:^{
        earlier = isBarrier ? [unfinished copy] : barrier ? [@[ barrier ] retain] : nil;
        if (isBarrier) barrier = operation;
        [unfinished addObject:operation];
    }];
    for (NSOperation *other in earlier) [operation addDependency:other];
    [earlier release];
    [operation objrt_whileUnchanging:^{
        [operation addObserver:self forKeyPath:@"isReady" options:0 context:NULL];
        [operation addObserver:self forKeyPath:@"isFinished" options:0 context:NULL];
    }];
    [lock lock];
    [waiting addObject:operation];
    [lock unlock];
    [self review:operation];
}

- (void)observeValueForKeyPath:(NSString *)__unused path
                      ofObject:(id)operation
                        change:(NSDictionary *)__unused change
                       context:(void *)__unused context {
    [self review:operation];
}

- (void)review:(NSOperation *)operation {
    [[queue retain] autorelease];
    BOOL isFinished = operation.isFinished, isReady = operation.isReady, ends = NO;
    [lock lock];
    if (isFinished) {
        ends = [running containsObject:operation] || [waiting containsObject:operation];
        if (!ends && (ends = [ready indexOfObjectIdenticalTo:operation] != NSNotFound))
            [ready removeObjectIdenticalTo:operation];
        [running removeObject:operation], [waiting removeObject:operation];
    } else if (isReady && [waiting containsObject:operation]) {
        [waiting removeObject:operation];
        [ready addObject:operation];
    }
    [lock unlock];
    if (ends) [self end:operation];
    [self startOperations];
}

- (void)end:(NSOperation *)operation {
    [[operation retain] autorelease];
    [operation removeObserver:self forKeyPath:@"isReady"];
    [operation removeObserver:self forKeyPath:@"isFinished"];
    // They compete for the place that it leaves.
    [operation objrt_tellDependents];
    [self changeOperations:^{
        if (barrier == operation) barrier = nil;
        [unfinished removeObjectAtIndex:[unfinished indexOfObjectIdenticalTo:operation]];
    }];
    [queue release];
}

- (void)run:(NSOperation *)operation {
    if (!operation.isReady) {
        // It was given a dependency after it had been found ready.
        [lock lock];
        [running removeObject:operation], [waiting addObject:operation];
        [lock unlock];
        return [self review:operation];
    }
    NSOperationQueue *outer = currentQueue;
    currentQueue = queue;
    if (!operation.isFinished) [operation start];
    currentQueue = outer;
}

- (void)dispatch:(NSOperation *)operation {
    NSQualityOfService own = operation.qualityOfService;
    // A serial queue always gets a thread, so an operation that blocks does not hold up the others.
    dispatch_queue_t target = [underlyingQueue retain];
    if (!target) {
        long priority = priorityOf(own == NSQualityOfServiceDefault ? quality : own);
        target = dispatch_queue_create("NSOperationQueue", DISPATCH_QUEUE_SERIAL);
        if (priority != DISPATCH_QUEUE_PRIORITY_DEFAULT)
            dispatch_set_target_queue(target, dispatch_get_global_queue(priority, 0));
    }
    dispatch_async(target, ^{ [self run:operation]; });
    [target release];
}

- (void)startOperations {
    [lock lock];
    NSInteger limit = queue.maxConcurrentOperationCount;
    if (limit == NSOperationQueueDefaultMaxConcurrentOperationCount) limit = DEFAULT_LIMIT;
    while (ready.count && running.count < (NSUInteger)limit && !queue.isSuspended) {
        NSOperation *next = ready[0];
        NSOperationQueuePriority highest = next.queuePriority;
        for (NSOperation *other in ready)
            if (other.queuePriority > highest) next = other, highest = other.queuePriority;
        [running addObject:next];
        [ready removeObjectAtIndex:[ready indexOfObjectIdenticalTo:next]];
        [self dispatch:next];
    }
    [lock unlock];
}

@end

static ObjrtSchedule *scheduleOf(NSOperationQueue *queue) {
    static os_unfair_lock making;
    os_unfair_lock_lock(&making);
    ObjrtSchedule *schedule = objc_getAssociatedObject(queue, &scheduleKey);
    if (!schedule) {
        schedule = [[ObjrtSchedule alloc] initWithQueue:queue];
        objc_setAssociatedObject(queue, &scheduleKey, schedule, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        [schedule release];
    }
    os_unfair_lock_unlock(&making);
    return schedule;
}

@implementation NSOperationQueue (Darwin)

@dynamic suspended;

+ (id)currentQueue {
    return currentQueue ?: NSThread.isMainThread ? self.mainQueue : nil;
}

// Base sends this when the limit or the suspension has changed.
- (void)_execute {
    [scheduleOf(self) startOperations];
}

- (void)addOperation:(NSOperation *)operation {
    [scheduleOf(self) add:operation asBarrier:NO];
}

- (void)addOperations:(NSArray *)operations waitUntilFinished:(BOOL)wait {
    for (NSOperation *operation in operations) [scheduleOf(self) add:operation asBarrier:NO];
    if (wait) [operations makeObjectsPerformSelector:@selector(waitUntilFinished)];
}

- (void)addBarrierBlock:(void (^)(void))barrier {
    [scheduleOf(self) add:[NSBlockOperation blockOperationWithBlock:barrier] asBarrier:YES];
}

- (NSArray *)operations {
    ObjrtSchedule *schedule = scheduleOf(self);
    [schedule->lock lock];
    NSArray *operations = [NSArray arrayWithArray:schedule->unfinished];
    [schedule->lock unlock];
    return operations;
}

- (NSUInteger)operationCount {
    ObjrtSchedule *schedule = scheduleOf(self);
    [schedule->lock lock];
    NSUInteger count = schedule->unfinished.count;
    [schedule->lock unlock];
    return count;
}

- (void)waitUntilAllOperationsAreFinished {
    ObjrtSchedule *schedule = scheduleOf(self);
    [schedule->lock lock];
    while (schedule->unfinished.count) [schedule->lock wait];
    [schedule->lock unlock];
}

- (NSQualityOfService)qualityOfService {
    return scheduleOf(self)->quality;
}

- (void)setQualityOfService:(NSQualityOfService)quality {
    scheduleOf(self)->quality = quality;
}

- (dispatch_queue_t)underlyingQueue {
    return scheduleOf(self)->underlyingQueue;
}

- (void)setUnderlyingQueue:(dispatch_queue_t)queue {
    if (self.operationCount)
        [NSException raise:NSInvalidArgumentException format:@"%@ is not empty", self];
    if (self == NSOperationQueue.mainQueue) return;
    ObjrtSchedule *schedule = scheduleOf(self);
    [schedule->underlyingQueue autorelease];
    schedule->underlyingQueue = [queue retain];
}

@end
