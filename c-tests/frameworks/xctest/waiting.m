// Expectations and waiters. A wait that should complete has no timeout, so none of this is timed.
// flags: -framework XCTest
#include "transcript.h"

#define TIMEOUT "Asynchronous wait failed: Exceeded timeout of 0.01 seconds, with unfulfilled expectations: "

static XCTestExpectation *named(NSString *name) {
    return [[XCTestExpectation alloc] initWithDescription:name];
}

static void on_main(dispatch_block_t block) { dispatch_async(dispatch_get_main_queue(), block); }
static void elsewhere(dispatch_block_t block) { dispatch_async(dispatch_get_global_queue(0, 0), block); }

static void completing(void) {
    run_test(^(XCTestCase *test) {
        XCTestExpectation *a = [test expectationWithDescription:@"a"], *b = named(@"b"), *c = named(@"c");
        a.expectedFulfillmentCount = 50;
        for (int i = 0; i < 50; i++) elsewhere(^{ [a fulfill]; });
        [test waitForExpectationsWithTimeout:INFINITY handler:^(NSError *error) {
            note(error.domain ?: @"ok");
        }];
        // Another thread's run loop has nothing else in it.
        elsewhere(^{
            [b performSelector:@selector(fulfill) withObject:nil afterDelay:0.001];
            if ([XCTWaiter waitForExpectations:@[ b ]] == XCTWaiterResultCompleted)
                on_main(^{ [c fulfill]; });
        });
        [test waitForExpectations:@[ c ]];
    });
    HEARD("ok|end");
}

static void failing(void) {
    run_test(^(XCTestCase *test) {
        XCTestExpectation *twice = [test expectationWithDescription:@"a"];
        twice.expectedFulfillmentCount = 2;
        [twice fulfill];
        [[test expectationWithDescription:@"b"] fulfill];
        [test expectationWithDescription:@"c"];
        [test waitForExpectationsWithTimeout:0.01 handler:^(NSError *error) { note(error.domain); }];
        CHECK_PLACE(1);
    });
    HEARD(TIMEOUT "\"a\", \"c\".|com.apple.XCTestErrorDomain|end");
    RUN([test expectationWithDescription:@"a"]);
    CHECK_PLACE(1);
    HEARD("end|Failed due to unwaited expectation 'a'.");
    RUN([test expectationWithDescription:@"a"]; XCTSkip());
    HEARD("");

    run_test(^(XCTestCase *test) {
        XCTestExpectation *never = named(@"never"), *soon = named(@"soon");
        never.inverted = soon.inverted = YES;
        [test waitForExpectations:@[ never ] timeout:0.01];
        on_main(^{ [soon fulfill]; });
        [test waitForExpectations:@[ soon ]];
    });
    HEARD("Fulfilled inverted expectation \"soon\".|end");

    run_test(^(XCTestCase *test) {
        XCTestExpectation *a = named(@"a"), *b = named(@"b"), *c = named(@"c"), *d = named(@"d");
        [@[ a, b, d, c ] makeObjectsPerformSelector:@selector(fulfill)];
        [test waitForExpectations:@[ a, b ] enforceOrder:YES];
        XCTWaiter *waiter = [[XCTWaiter alloc] initWithDelegate:test];
        CHECK_EQUAL(([waiter waitForExpectations:@[ c, d ] enforceOrder:YES]), XCTWaiterResultIncorrectOrder);
        CHECK([waiter.fulfilledExpectations isEqual:@[ d, c ]]);
    });
    HEARD("Failed due to expectation fulfilled in incorrect order: requires 'c', "
          "actually fulfilled 'd'.|end");

    CHECK_EQUAL([XCTWaiter waitForExpectations:@[ named(@"a") ] timeout:0], XCTWaiterResultTimedOut);
    XCTestExpectation *pending = named(@"pending");
    on_main(^{ [pending fulfill]; });
    CHECK_EQUAL([XCTWaiter waitForExpectations:@[ pending ] timeout:0], XCTWaiterResultCompleted);
}

static void interrupting(void) {
    run_test(^(XCTestCase *test) {
        [NSTimer scheduledTimerWithTimeInterval:0 repeats:NO block:^(__unused NSTimer *timer) {
            CHECK_EQUAL([XCTWaiter waitForExpectations:@[ named(@"inner") ]], XCTWaiterResultInterrupted);
        }];
        [test waitForExpectations:@[ named(@"outer") ] timeout:0.01];
    });
    HEARD(TIMEOUT "\"outer\".|end");
    RUN(test.continueAfterFailure = NO; on_main(^{ XCTFail(); });
        [test waitForExpectations:@[ named(@"a") ]]);
    HEARD("failed");
    RUN(test.continueAfterFailure = NO; elsewhere(^{ XCTFail(); });
        [test waitForExpectations:@[ named(@"a") ]]);
    HEARD("failed");
    CHECK(RUN(on_main(^{ XCTSkip(); }); [test waitForExpectations:@[ named(@"a") ]]).hasBeenSkipped);
    HEARD("");
}

#define VIOLATES(text, ...) (RUN(__VA_ARGS__), ({ CHECK(strstr(heard(), "API violation - " text)); }))

static void misusing(void) {
    XCTestExpectation *a = named(@"a"), *b = named(@"b");
    RUN([a fulfill]; [a fulfill]; [test waitForExpectations:@[ a ]]);
    HEARD("end");
    VIOLATES("expectations can only be waited on once", [test waitForExpectations:@[ a ]]);
    VIOLATES("each expectation can appear only once", [test waitForExpectations:@[ b, b ]]);
    VIOLATES("call made to wait without any", [test waitForExpectationsWithTimeout:1 handler:nil]);
    VIOLATES("fulfillment count must be", b.expectedFulfillmentCount = 0);
    VIOLATES("multiple calls", id c = [test expectationWithDescription:@"c"]; [c fulfill]; [c fulfill]);
    a.assertForOverFulfill = YES;
    RUN(elsewhere(^{ [a fulfill], [b fulfill]; }); [test waitForExpectations:@[ b ]]);
    HEARD("API violation - multiple calls made to -[XCTestExpectation fulfill] for a.|end");
}

@interface Counter : NSObject
@property int value;
@end

@implementation Counter
- (NSString *)description { return @"counter"; }
@end

static void observing(void) {
    Counter *counter = [Counter new];
    run_test(^(XCTestCase *test) {
        [test keyValueObservingExpectationForObject:counter keyPath:@"value" expectedValue:@0];
        [test keyValueObservingExpectationForObject:counter keyPath:@"value" expectedValue:@2];
        [test keyValueObservingExpectationForObject:counter keyPath:@"value" expectedValue:@9];
        [test keyValueObservingExpectationForObject:counter keyPath:@"value"
                                            handler:^BOOL(id it, id change) {
            note([change[NSKeyValueChangeNewKey] stringValue]);
            return [(Counter *)it value] == 2;
        }];
        counter.value = 1;
        counter.value = 2;
        [test waitForExpectationsWithTimeout:0.01 handler:nil];
        counter.value = 3;
    });
    HEARD("1|2|" TIMEOUT "\"Expect value of 'value' of counter to be '9'\".|end");

    run_test(^(XCTestCase *test) {
        [test expectationForNotification:@"A" object:nil handler:nil];
        [test expectationForNotification:@"A" object:counter handler:nil];
        [test expectationForNotification:@"A" object:nil handler:^BOOL(NSNotification *notification) {
            return note(notification.name), NO;
        }];
        [NSNotificationCenter.defaultCenter postNotificationName:@"A" object:test];
        [test waitForExpectationsWithTimeout:0.01 handler:nil];
        [NSNotificationCenter.defaultCenter postNotificationName:@"A" object:test];
    });
    HEARD("A|" TIMEOUT "\"Expect notification 'A' from counter\", "
          "\"Expect notification 'A' from any object\".|end");

    run_test(^(XCTestCase *test) {
        NSPredicate *predicate = [NSPredicate predicateWithFormat:@"value > 3"];
        __block int calls = 0;
        [test expectationForPredicate:predicate evaluatedWithObject:counter handler:^BOOL {
            return note(@(counter.value).stringValue), ++calls == 2;
        }];
        on_main(^{ counter.value = 4; });
        [test waitForExpectationsWithTimeout:INFINITY handler:nil];
    });
    HEARD("4|4|end");
}

int main(void) {
    @autoreleasepool {
        listen_to_tests();
        failing();
        interrupting();
        completing();
        misusing();
        observing();
    }
}
