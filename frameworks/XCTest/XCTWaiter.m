// Runs the run loop until its expectations decide the wait. Other threads only ring a bell, an eventfd
// that the loop watches; the result is worked out on the waiting thread.

#import <sys/eventfd.h>
#import <unistd.h>

#import "Clock.h"
#import "Expectations.h"
#import "Running.h"
#import "Steps.h"

static const NSTimeInterval pollInterval = 0.05;
static const XCTWaiterResult undecided = 0;

static _Thread_local __unsafe_unretained XCTWaiter *innermostWaiter;

@interface XCTWaiter () <RunLoopEvents>
@property (copy) NSArray<XCTestExpectation *> *fulfilledExpectations;
@end

@implementation XCTWaiter {
    NSArray<XCTestExpectation *> *_expectations;
    BOOL _enforcesOrder;
    double _deadline;
    __unsafe_unretained XCTWaiter *_outer;
    /// Tells a delegate why the wait did not complete.
    void (^_explain)(id<XCTWaiterDelegate> delegate);
}

- (instancetype)initWithDelegate:(id<XCTWaiterDelegate>)delegate {
    if (!(self = [super init])) return nil;
    _delegate = delegate;
    _fulfilledExpectations = @[];
    return self;
}

- (instancetype)init {
    return [self initWithDelegate:nil];
}

#pragma mark Deciding

// `message` is sent later, to a delegate that has the method.
#define EXPLAIN(method, message)                                      \
    _explain = ^(id<XCTWaiterDelegate> delegate) {                    \
        if ([delegate respondsToSelector:@selector(method)]) message; \
    }

- (XCTWaiterResult)objrt_decide {
    __unsafe_unretained XCTWaiter *waiter = self;
    BOOL late = now() >= _deadline, hasInverted = NO;
    NSMutableArray<XCTestExpectation *> *unfulfilled = [NSMutableArray array];
    XCTestExpectation *previous;
    for (XCTestExpectation *next in _expectations) {
        NSUInteger order = next.objrt_order;
        if (next.inverted && order) {
            EXPLAIN(waiter:didFulfillInvertedExpectation:,
                    [delegate waiter:waiter didFulfillInvertedExpectation:next]);
            return XCTWaiterResultInvertedFulfillment;
        }
        hasInverted |= next.inverted;
        if (next.inverted) continue;
        // The previous one is read again, since it may have been fulfilled meanwhile.
        if (_enforcesOrder && order && previous && (previous.objrt_order ?: NSUIntegerMax) > order) {
            XCTestExpectation *required = unfulfilled.firstObject ?: previous;
            EXPLAIN(waiter:fulfillmentDidViolateOrderingConstraintsForExpectation:requiredExpectation:,
                    [delegate waiter:waiter fulfillmentDidViolateOrderingConstraintsForExpectation:next
                                                                               requiredExpectation:required]);
            return XCTWaiterResultIncorrectOrder;
        }
        if (!order) [unfulfilled addObject:next];
        previous = next;
    }
    if (!unfulfilled.count && (late || !hasInverted)) return XCTWaiterResultCompleted;
    if (late) {
        EXPLAIN(waiter:didTimeoutWithUnfulfilledExpectations:,
                [delegate waiter:waiter didTimeoutWithUnfulfilledExpectations:unfulfilled]);
        return XCTWaiterResultTimedOut;
    }
    for (XCTWaiter *outer = _outer; outer; outer = outer->_outer) {
        if (now() < outer->_deadline || [outer objrt_decide] != XCTWaiterResultTimedOut) continue;
        EXPLAIN(nestedWaiter:wasInterruptedByTimedOutWaiter:,
                [delegate nestedWaiter:waiter wasInterruptedByTimedOutWaiter:outer]);
        return XCTWaiterResultInterrupted;
    }
    return undecided;
}

#pragma mark Waiting

static BOOL testIsInterrupted(void) {
    return objrt_xct_step() && objrt_xct_currentTest().testRun.objrt_interrupted;
}

- (void)receivedEvent:(void *)bell
                 type:(__unused RunLoopEventType)type
                extra:(__unused void *)extra
              forMode:(__unused NSString *)mode {
    eventfd_read((int)(intptr_t)bell, &(eventfd_t){0});
}

- (XCTWaiterResult)objrt_runLoopWithBell:(int)bell {
    NSRunLoop *loop = NSRunLoop.currentRunLoop;
    void *event = (void *)(intptr_t)bell;
    BOOL hasTurned = NO;
    [loop addEvent:event type:ET_RDESC watcher:self forMode:NSDefaultRunLoopMode];
    @try {
        for (double nextPoll = 0;;) {
            @autoreleasepool {
                if (now() >= MIN(nextPoll, _deadline)) {
                    [_expectations makeObjectsPerformSelector:@selector(objrt_poll)];
                    nextPoll = now() + pollInterval;
                }
                if (testIsInterrupted()) return XCTWaiterResultInterrupted;
                _explain = nil;
                XCTWaiterResult result = [self objrt_decide];
                // The loop has a turn before any timeout, however short that is.
                if (result != undecided && (result != XCTWaiterResultTimedOut || hasTurned)) return result;
                hasTurned = YES;
                NSTimeInterval left = MIN(nextPoll, _deadline) - now();
                [loop runMode:NSDefaultRunLoopMode
                    beforeDate:[[NSDate alloc] initWithTimeIntervalSinceNow:left]];
            }
        }
    } @finally {
        [loop removeEvent:event type:ET_RDESC forMode:NSDefaultRunLoopMode all:YES];
    }
}

- (void)objrt_check:(NSArray<XCTestExpectation *> *)expectations {
    if (_expectations) API_VIOLATION("this waiter is already waiting.");
    if (!expectations.count) API_VIOLATION("call made to wait without any expectations having been set.");
    if ([NSSet setWithArray:expectations].count < expectations.count)
        API_VIOLATION("each expectation can appear only once in the array of expectations.");
    for (XCTestExpectation *expectation in expectations)
        if (expectation.objrt_hasBeenWaitedFor)
            API_VIOLATION("expectations can only be waited on once, \"%@\" has already been waited on.",
                          expectation);
}

- (void)objrt_keepFulfilled {
    NSMutableArray *fulfilled = [NSMutableArray array];
    for (XCTestExpectation *expectation in _expectations)
        if (expectation.objrt_order) [fulfilled addObject:expectation];
    [fulfilled sortUsingComparator:^(XCTestExpectation *a, XCTestExpectation *b) {
        return [@(a.objrt_order) compare:@(b.objrt_order)];
    }];
    self.fulfilledExpectations = fulfilled;
}

- (XCTWaiterResult)waitForExpectations:(NSArray *)expectations
                               timeout:(NSTimeInterval)seconds
                          enforceOrder:(BOOL)enforceOrder {
    [self objrt_check:expectations];
    int bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (bell < 0) [NSException raise:NSGenericException format:@"Cannot wait: %s", strerror(errno)];
    _expectations = [expectations copy];
    _enforcesOrder = enforceOrder;
    _objrt_timeout = seconds;
    _deadline = now() + fmax(seconds, 0);
    _outer = innermostWaiter;
    innermostWaiter = self;
    @try {
        for (XCTestExpectation *each in _expectations) [each objrt_beginWait:^{ eventfd_write(bell, 1); }];
        _objrt_result = [self objrt_runLoopWithBell:bell];
    } @finally {
        [_expectations makeObjectsPerformSelector:@selector(objrt_endWait)];
        [self objrt_keepFulfilled];
        _expectations = nil;
        innermostWaiter = _outer;
        close(bell);
    }
    if (testIsInterrupted()) [objrt_xct_currentTest() objrt_interrupt];
    else if (_explain) _explain(self.delegate);
    return _objrt_result;
}

- (XCTWaiterResult)waitForExpectations:(NSArray *)expectations timeout:(NSTimeInterval)seconds {
    return [self waitForExpectations:expectations timeout:seconds enforceOrder:NO];
}

- (XCTWaiterResult)waitForExpectations:(NSArray *)expectations enforceOrder:(BOOL)enforceOrder {
    return [self waitForExpectations:expectations timeout:INFINITY enforceOrder:enforceOrder];
}

- (XCTWaiterResult)waitForExpectations:(NSArray *)expectations {
    return [self waitForExpectations:expectations enforceOrder:NO];
}

+ (XCTWaiterResult)waitForExpectations:(NSArray *)expectations
                               timeout:(NSTimeInterval)seconds
                          enforceOrder:(BOOL)enforceOrder {
    XCTWaiter *waiter = [self new];
    return [waiter waitForExpectations:expectations timeout:seconds enforceOrder:enforceOrder];
}

+ (XCTWaiterResult)waitForExpectations:(NSArray *)expectations timeout:(NSTimeInterval)seconds {
    return [self waitForExpectations:expectations timeout:seconds enforceOrder:NO];
}

+ (XCTWaiterResult)waitForExpectations:(NSArray *)expectations enforceOrder:(BOOL)enforceOrder {
    return [self waitForExpectations:expectations timeout:INFINITY enforceOrder:enforceOrder];
}

+ (XCTWaiterResult)waitForExpectations:(NSArray *)expectations {
    return [self waitForExpectations:expectations enforceOrder:NO];
}

@end
