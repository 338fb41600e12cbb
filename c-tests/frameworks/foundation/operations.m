// Operation queues: where operations run, in what order, and when one counts as finished.
#import "expect.h"

// It finishes when it is told to, and announces that under the property's name.
@interface Download : NSOperation
@property dispatch_semaphore_t started;
@property BOOL done;
@end

@implementation Download
- (BOOL)isAsynchronous { return YES; }
- (BOOL)isFinished { return self.done; }
- (void)start { dispatch_semaphore_signal(self.started); }
- (void)finish {
    [self willChangeValueForKey:@"finished"];
    self.done = YES;
    [self didChangeValueForKey:@"finished"];
}
@end

// Its state is announced automatically, and it observes for itself without a word to its superclass.
@interface Job : NSOperation
@property int state;
@end

@implementation Job
+ (NSSet *)keyPathsForValuesAffectingIsFinished { return [NSSet setWithObject:@"state"]; }
- (BOOL)isFinished { return self.state == 1; }
- (void)start { self.state = 1; }
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(__unused id)object
                        change:(__unused NSDictionary *)change
                       context:(void *)context {
    [(__bridge NSMutableArray *)context addObject:path];
}
@end

static void check_subclass(void) {
    NSOperation *first = [NSOperation new];
    Job *job = [Job new];
    NSMutableArray *seen = [NSMutableArray array];
    for (NSString *key in @[ @"finished", @"executing" ])
        [first addObserver:job forKeyPath:key options:0 context:(__bridge void *)seen];
    [job addDependency:first];
    CHECK(!job.ready);
    [first start];
    CHECK_SAME(seen, @[ @"executing", @"finished", @"executing" ]);
    CHECK(job.ready);
    [[NSOperationQueue new] addOperations:@[ job ] waitUntilFinished:YES];
}

static void check_completion_is_released(void) {
    __weak id gone;
    __block int completions = 0;
    @autoreleasepool {
        NSOperation *operation = [NSOperation new], *held = operation;
        operation.completionBlock = ^{ completions += held.finished; };
        gone = operation;
        [operation start];
    }
    CHECK(!gone && completions == 1);
}

static void check_places(void) {
    __block BOOL ran = NO;
    [NSOperationQueue.mainQueue addOperationWithBlock:^{
        CHECK(NSThread.isMainThread);
        ran = YES;
    }];
    while (!ran) [NSRunLoop.mainRunLoop runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.01]];

    NSOperationQueue *queue = [NSOperationQueue new];
    dispatch_queue_t underlying = dispatch_queue_create("underlying", NULL);
    queue.underlyingQueue = underlying;
    queue.suspended = YES;
    [queue addOperationWithBlock:^{
        dispatch_assert_queue(underlying);
        CHECK(NSOperationQueue.currentQueue == queue);
    }];
    CHECK_RAISES(NSInvalidArgumentException, queue.underlyingQueue = nil);
    CHECK_RAISES(NSInvalidArgumentException, [queue addOperation:queue.operations[0]]);
    queue.suspended = NO;
    [queue waitUntilAllOperationsAreFinished];

    queue.underlyingQueue = nil;
    queue.qualityOfService = NSQualityOfServiceUtility;
    [queue addOperationWithBlock:^{
        dispatch_assert_queue(dispatch_get_global_queue(DISPATCH_QUEUE_PRIORITY_LOW, 0));
    }];
    [queue waitUntilAllOperationsAreFinished];
}

static void check_order(void) {
    NSOperationQueue *queue = [NSOperationQueue new];
    queue.maxConcurrentOperationCount = 1;
    queue.suspended = YES;
    NSMutableString *log = [NSMutableString string];
    NSOperation * (^add)(NSString *) = ^(NSString *name) {
        NSOperation *operation = [NSBlockOperation blockOperationWithBlock:^{ [log appendString:name]; }];
        [queue addOperation:operation];
        return operation;
    };
    NSOperation *a = add(@"a"), *b = add(@"b");
    [a addDependency:b];
    add(@"c").queuePriority = NSOperationQueuePriorityHigh;
    [add(@"x") cancel];
    [queue addBarrierBlock:^{ [log appendString:@"|"]; }];
    add(@"d").queuePriority = NSOperationQueuePriorityVeryHigh;
    CHECK_EQUAL(queue.operationCount, 6);
    queue.suspended = NO;
    [queue waitUntilAllOperationsAreFinished];
    CHECK_SAME(log, @"cba|d");
}

static void check_asynchronous(void) {
    NSOperationQueue *queue = [NSOperationQueue new];
    Download *download = [Download new];
    download.started = dispatch_semaphore_create(0);
    __block int completions = 0;
    download.completionBlock = ^{ completions++; };
    NSOperation *next = [NSBlockOperation blockOperationWithBlock:^{ CHECK(download.done); }];
    [next addDependency:download];
    [queue addOperations:@[ next, download ] waitUntilFinished:NO];
    dispatch_semaphore_wait(download.started, DISPATCH_TIME_FOREVER);
    [queue addOperations:@[ [NSOperation new] ] waitUntilFinished:YES];
    CHECK(!next.finished && !completions);
    [download finish];
    [queue waitUntilAllOperationsAreFinished];
    CHECK(next.finished && completions == 1);
}

// Operations that block do not keep others from starting, and a queue lives while it has any.
static void check_many(void) {
    dispatch_group_t arrived = dispatch_group_create(), left = dispatch_group_create();
    for (int i = 0; i < 20; i++) dispatch_group_enter(arrived), dispatch_group_enter(left);
    @autoreleasepool {
        NSOperationQueue *queue = [NSOperationQueue new];
        for (int i = 0; i < 20; i++)
            [queue addOperationWithBlock:^{
                dispatch_group_leave(arrived);
                dispatch_group_wait(arrived, DISPATCH_TIME_FOREVER);
                dispatch_group_leave(left);
            }];
    }
    dispatch_group_wait(left, DISPATCH_TIME_FOREVER);
}

// A dependency is added, or an operation enqueued, just as the one that it waits for finishes.
static void check_races(void) {
    NSOperationQueue *queue = [NSOperationQueue new];
    NSOperation *last = nil;
    for (int i = 0; i < 3000; i++) @autoreleasepool {
        NSOperation *next = [NSOperation new];
        if (i % 3) [next addDependency:last];
        [queue addOperation:last = next];
        if (i % 7 == 0) [next cancel];
    }
    [queue waitUntilAllOperationsAreFinished];
}

int main(void) {
    @autoreleasepool {
        check_places();
        check_subclass();
        check_completion_is_released();
        check_order();
        check_asynchronous();
        check_many();
        check_races();
    }
}
