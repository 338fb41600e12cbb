// Counts fulfilments, from any thread.

#import <stdatomic.h>

#import "Expectations.h"
#import "Issues.h"
#import "Running.h"
#import "Steps.h"

static atomic_ulong latestOrder;

@implementation XCTestExpectation {
    NSUInteger _fulfillmentCount, _expectedCount, _order;
    void (^_wake)(void);
}

- (instancetype)initWithDescription:(NSString *)description {
    if (!(self = [super init])) return nil;
    _expectationDescription = [description copy];
    _expectedCount = 1;
    return self;
}

- (instancetype)init {
    return [self initWithDescription:@"no description provided"];
}

- (NSString *)description {
    return self.expectationDescription ?: @"";
}

- (NSUInteger)expectedFulfillmentCount {
    @synchronized(self) {
        return _expectedCount;
    }
}

- (void)setExpectedFulfillmentCount:(NSUInteger)count {
    if (!count) API_VIOLATION("fulfillment count must be greater than 0.");
    @synchronized(self) {
        _expectedCount = count;
    }
}

- (NSUInteger)objrt_order {
    @synchronized(self) {
        return _fulfillmentCount >= _expectedCount ? _order : 0;
    }
}

- (void)fulfill {
    @synchronized(self) {
        if (++_fulfillmentCount <= _expectedCount) {
            _order = ++latestOrder;
            if (_wake) _wake();
            return;
        }
    }
    if (!self.assertForOverFulfill) return;
    NSString *violation = @"API violation - multiple calls made to -[XCTestExpectation fulfill] for ";
    violation = [violation stringByAppendingFormat:@"%@.", self];
    // Apple always raises, which on a queue ends the program.
    if (objrt_xct_canUnwind()) [NSException raise:NSInternalInconsistencyException format:@"%@", violation];
    [objrt_xct_testFor(violation) objrt_record:[XCTIssue objrt_issueWithDescription:violation]];
}

- (void)objrt_beginWait:(void (^)(void))wake {
    @synchronized(self) {
        _objrt_hasBeenWaitedFor = YES;
        _wake = wake;
    }
}

- (void)objrt_poll {
}

- (void)objrt_endWait {
    @synchronized(self) {
        _wake = nil;
    }
}

@end
