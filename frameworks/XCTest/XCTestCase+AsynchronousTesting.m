// Keeps a test case's expectations, and turns a wait that does not complete into a failure.

#import "Expectations.h"
#import "Issues.h"
#import "Places.h"
#import "Running.h"

NSString *const XCTestErrorDomain = @"com.apple.XCTestErrorDomain";

static NSString *listed(NSArray<XCTestExpectation *> *expectations, NSString *quote) {
    NSMutableArray *names = [NSMutableArray array];
    for (XCTestExpectation *each in expectations)
        [names addObject:[NSString stringWithFormat:@"%@%@%@", quote, each.expectationDescription, quote]];
    return [names componentsJoinedByString:@", "];
}

#define FAIL(...) [self recordIssue:[XCTIssue objrt_issueWithDescription:objrt_xct_format(__VA_ARGS__)]]

@implementation XCTestCase (ObjrtExpectations)

- (XCTestExpectation *)objrt_keep:(XCTestExpectation *)expectation {
    expectation.objrt_origin = objrt_xct_callStack();
    @synchronized(self.objrt_expectations) {
        [self.objrt_expectations addObject:expectation];
    }
    return expectation;
}

// Those that have been waited for are let go.
- (NSArray<XCTestExpectation *> *)objrt_unwaitedExpectations {
    NSMutableArray<XCTestExpectation *> *all = self.objrt_expectations;
    @synchronized(all) {
        for (NSUInteger i = all.count; i-- > 0;)
            if (all[i].objrt_hasBeenWaitedFor) [all removeObjectAtIndex:i];
        return [all copy];
    }
}

- (void)objrt_dropExpectations:(BOOL)strictly {
    NSArray<XCTestExpectation *> *unwaited = [self objrt_unwaitedExpectations];
    @synchronized(self.objrt_expectations) {
        [self.objrt_expectations removeAllObjects];
    }
    [unwaited makeObjectsPerformSelector:@selector(objrt_endWait)];
    if (!strictly || !unwaited.count) return;
    NSString *description = [NSString stringWithFormat:@"Failed due to unwaited expectation%s %@.",
                                                       unwaited.count > 1 ? "s" : "", listed(unwaited, @"'")];
    [self recordIssue:[XCTIssue objrt_issueOfType:XCTIssueTypeAssertionFailure
                                      description:description
                                        callStack:unwaited[0].objrt_origin]];
}

@end

@implementation XCTestCase (AsynchronousTesting)

#pragma mark Making

- (XCTestExpectation *)expectationWithDescription:(NSString *)description {
    XCTestExpectation *expectation = [[XCTestExpectation alloc] initWithDescription:description];
    expectation.assertForOverFulfill = YES;
    return [self objrt_keep:expectation];
}

- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object
                                                     keyPath:(NSString *)keyPath
                                               expectedValue:(id)value {
    return [self objrt_keep:[[XCTKVOExpectation alloc] initWithKeyPath:keyPath
                                                                object:object
                                                         expectedValue:value]];
}

- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object
                                                     keyPath:(NSString *)keyPath
                                                     handler:(XCKeyValueObservingExpectationHandler)handler {
    XCTKVOExpectation *expectation = [[XCTKVOExpectation alloc] initWithKeyPath:keyPath object:object];
    expectation.handler = handler;
    return [self objrt_keep:expectation];
}

- (XCTestExpectation *)expectationForNotification:(NSString *)name
                                           object:(id)object
                               notificationCenter:(NSNotificationCenter *)center
                                          handler:(XCNotificationExpectationHandler)handler {
    XCTNSNotificationExpectation *expectation =
        [[XCTNSNotificationExpectation alloc] initWithName:name object:object notificationCenter:center];
    expectation.handler = handler;
    return [self objrt_keep:expectation];
}

- (XCTestExpectation *)expectationForNotification:(NSString *)name
                                           object:(id)object
                                          handler:(XCNotificationExpectationHandler)handler {
    NSNotificationCenter *center = NSNotificationCenter.defaultCenter;
    return [self expectationForNotification:name object:object notificationCenter:center handler:handler];
}

- (XCTestExpectation *)expectationForPredicate:(NSPredicate *)predicate
                           evaluatedWithObject:(id)object
                                       handler:(XCPredicateExpectationHandler)handler {
    XCTNSPredicateExpectation *expectation = [[XCTNSPredicateExpectation alloc] initWithPredicate:predicate
                                                                                           object:object];
    expectation.handler = handler;
    return [self objrt_keep:expectation];
}

#pragma mark Waiting

static NSError *errorFor(XCTWaiterResult result) {
    if (result == XCTWaiterResultCompleted) return nil;
    XCTestErrorCode code = result == XCTWaiterResultTimedOut ? XCTestErrorCodeTimeoutWhileWaiting
                                                             : XCTestErrorCodeFailureWhileWaiting;
    return [NSError errorWithDomain:XCTestErrorDomain code:code userInfo:nil];
}

- (void)waitForExpectationsWithTimeout:(NSTimeInterval)timeout handler:(XCWaitCompletionHandler)handler {
    XCTWaiter *waiter = [[XCTWaiter alloc] initWithDelegate:self];
    @try {
        [waiter waitForExpectations:[self objrt_unwaitedExpectations] timeout:timeout];
    } @finally {
        if (handler && waiter.objrt_result) handler(errorFor(waiter.objrt_result));
    }
}

- (void)waitForExpectations:(NSArray *)expectations timeout:(NSTimeInterval)seconds enforceOrder:(BOOL)order {
    [[[XCTWaiter alloc] initWithDelegate:self] waitForExpectations:expectations
                                                           timeout:seconds
                                                      enforceOrder:order];
}

- (void)waitForExpectations:(NSArray *)expectations timeout:(NSTimeInterval)seconds {
    [self waitForExpectations:expectations timeout:seconds enforceOrder:NO];
}

- (void)waitForExpectations:(NSArray *)expectations enforceOrder:(BOOL)order {
    [self waitForExpectations:expectations timeout:INFINITY enforceOrder:order];
}

- (void)waitForExpectations:(NSArray *)expectations {
    [self waitForExpectations:expectations enforceOrder:NO];
}

#pragma mark As a waiter's delegate

- (void)waiter:(XCTWaiter *)waiter didTimeoutWithUnfulfilledExpectations:(NSArray *)unfulfilled {
    FAIL(@"Asynchronous wait failed: Exceeded timeout of %g seconds, with unfulfilled expectations: %@.",
         waiter.objrt_timeout, listed(unfulfilled, @"\""));
}

- (void)waiter:(__unused XCTWaiter *)waiter
    fulfillmentDidViolateOrderingConstraintsForExpectation:(XCTestExpectation *)expectation
                                       requiredExpectation:(XCTestExpectation *)required {
    FAIL(@"Failed due to expectation fulfilled in incorrect order: requires '%@', actually fulfilled '%@'.",
         required.expectationDescription, expectation.expectationDescription);
}

- (void)waiter:(__unused XCTWaiter *)waiter didFulfillInvertedExpectation:(XCTestExpectation *)expectation {
    FAIL(@"Fulfilled inverted expectation \"%@\".", expectation.expectationDescription);
}

- (void)nestedWaiter:(__unused XCTWaiter *)waiter wasInterruptedByTimedOutWaiter:(__unused XCTWaiter *)outer {
    FAIL(@"Asynchronous wait failed: Interrupted by timeout of containing waiter.");
}

@end
