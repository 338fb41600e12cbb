// How tests are found, set up, run, ended early and counted.
// flags: -framework XCTest
#include "subprocess.h"
#include "transcript.h"

static NSString *trouble;

// Notes a step, and spoils it if `trouble` names it.
static BOOL step(NSString *name, NSError **error) {
    note(name);
    if ([trouble isEqual:[@"throw " stringByAppendingString:name]]) [NSException raise:@"Name" format:@"why"];
    XCTSkipIf([trouble isEqual:[@"skip " stringByAppendingString:name]]);
    if (![trouble isEqual:[@"error " stringByAppendingString:name]]) return YES;
    *error = [NSError errorWithDomain:@"D" code:1 userInfo:nil];
    return NO;
}

@interface Steps : XCTestCase
@end

@implementation Steps
+ (void)setUp { step(@"+up", NULL); }
+ (void)tearDown { step(@"+down", NULL); }
- (BOOL)setUpWithError:(NSError **)error { return step(@"upE", error); }
- (void)setUp { step(@"up", NULL); }
- (void)tearDown { step(@"down", NULL); }
- (BOOL)tearDownWithError:(NSError **)error { return step(@"downE", error); }
- (void)testIt {
    [self addTeardownBlock:^{ step(@"1", NULL); }];
    [self addTeardownBlock:^{ step(@"2", NULL); }];
    step(@"it", NULL);
}
@end

static XCTestRun *run_steps(NSString *what) {
    trouble = what;
    XCTestSuite *suite = Steps.defaultTestSuite;
    [suite runTest];
    return suite.testRun;
}

#define CAUGHT "failed: caught \"Name\", \"why\""

static void steps(void) {
    XCTestRun *run = run_steps(nil);
    HEARD("+up|upE|up|it|2|1|down|downE|+down");
    CHECK(run.hasSucceeded && run.executionCount == 1 && run.totalDuration >= run.testDuration);
    run = run_steps(@"throw up");
    HEARD("+up|upE|up|" CAUGHT "|down|downE|+down");
    CHECK(!run.hasSucceeded && run.unexpectedExceptionCount == 1 && run.failureCount == 0);
    run_steps(@"throw 2");
    HEARD("+up|upE|up|it|2|" CAUGHT "|1|down|downE|+down");
    CHECK(!run_steps(@"throw +down").hasSucceeded);
    HEARD("+up|upE|up|it|2|1|down|downE|+down|suite: " CAUGHT);
    CHECK_EQUAL(run_steps(@"error upE").unexpectedExceptionCount, 1);
    const char *text = heard();
    CHECK(strstr(text, "+up|upE|failed: caught error: ") && !strstr(text, "|it|"));
    CHECK(lastIssue.type == XCTIssueTypeThrownError && [lastIssue.associatedError.domain isEqual:@"D"]);
    CHECK_EQUAL(run_steps(@"error downE").unexpectedExceptionCount, 1);
    heard();
    run = run_steps(@"skip upE");
    HEARD("+up|upE|down|downE|+down");
    CHECK(run.hasSucceeded && run.skipCount == 1);
    CHECK_EQUAL(run_steps(@"skip +up").skipCount, 1);
    HEARD("+up|+down");
}

@interface Later : XCTestCase
@end

@implementation Later
- (void)setUpWithCompletionHandler:(void (^)(NSError *))completion {
    dispatch_async(dispatch_get_main_queue(), ^{ note(@"up"), completion(nil); });
}
- (void)invokeTest {
    note(@"(");
    [super invokeTest];
    note(@")");
}
- (void)testIt {
    note(self.name);
    [self addAsyncTeardownBlock:^(void (^completion)(NSError *)) {
        dispatch_async(dispatch_get_global_queue(0, 0), ^{ note(@"block"), completion(nil); });
    }];
}
@end

@interface Child : Steps
@end

@implementation Child
- (void)testb {}
- (void)testC {}
- (void)testA {}
- (void)testWith:(__unused id)argument {}
- (id)testValue { return nil; }
@end

@interface Generated : XCTestCase
@end

@implementation Generated
+ (NSArray *)testInvocations {
    SEL selector = @selector(say:);
    NSInvocation *invocation =
        [NSInvocation invocationWithMethodSignature:[self instanceMethodSignatureForSelector:selector]];
    invocation.selector = selector;
    [invocation setArgument:&(int){7} atIndex:2];
    class_addMethod(self, @selector(testMade), imp_implementationWithBlock(^{ note(@"made"); }), "v@:");
    return [super.testInvocations arrayByAddingObject:invocation];
}
- (void)say:(int)number { note(@(number).stringValue); }
@end

static const char *names(XCTestSuite *suite) {
    return [[suite.tests valueForKey:@"name"] componentsJoinedByString:@" "].UTF8String;
}

static void discovery(void) {
    trouble = nil;
    XCTestSuite *all = XCTestSuite.defaultTestSuite;
    CHECK_TEXT(names(all), "BlockCase Child Generated Later Steps");
    CHECK_TEXT(names(all.tests[1]), "-[Child testA] -[Child testb] -[Child testC] -[Child testIt]");
    CHECK_EQUAL(all.testCaseCount, 8);
    CHECK_TEXT(names([XCTestSuite testSuiteForTestCaseWithName:@"Child/testC"]), "-[Child testC]");
    CHECK(![Child testCaseWithSelector:@selector(testMissing)]);
    [all objrt_keepTestCases:^BOOL(XCTestCase *test) { return [test.name hasSuffix:@"testA]"]; }];
    [all runTest];
    HEARD("+up|upE|up|down|downE|+down");
    [Generated.defaultTestSuite runTest];
    HEARD("made|7");
    [Later.defaultTestSuite runTest];
    HEARD("(|up|-[Later testIt]|block|)");
}

static void throw_on_a_queue(void) {
    RUN(dispatch_sync(dispatch_queue_create("queue", NULL), ^{ [NSException raise:@"Name" format:@"why"]; }));
}

static void endings(void) {
    CHECK_ABORTS_WITH(throw_on_a_queue, "exception from a block on a dispatch queue");
    RUN(@throw [NSException exceptionWithName:@"Name" reason:@"why" userInfo:nil]);
    CHECK_PLACE(1);
    HEARD(CAUGHT);
    RUN(test.continueAfterFailure = NO; [test addTeardownBlock:^{ note(@"down"); }]; XCTFail(); XCTFail());
    HEARD("failed|down");
    RUN(test.continueAfterFailure = NO; @throw @"text");
    CHECK(strstr(heard(), "\"text\""));

    NSException *exception = [NSException exceptionWithName:@"Name" reason:@"why" userInfo:nil];
    RUN([exception performSelector:@selector(raise) withObject:nil afterDelay:0];
        [XCTWaiter waitForExpectations:@[ [XCTestExpectation new] ] timeout:30]);
    HEARD(CAUGHT);

    // An exception would leave the queue locked.
    dispatch_queue_t queue = dispatch_queue_create("queue", NULL);
    RUN(test.continueAfterFailure = NO; dispatch_sync(queue, ^{ XCTFail(); }); dispatch_sync(queue, ^{}));
    HEARD("failed|end");

    XCTestRun *run = RUN(XCTSkipIf(0); XCTSkipUnless(1); XCTSkipUnless(1 > 2, @"not %d", 1));
    CHECK_EQUAL(run.objrt_skipLocation.lineNumber, __LINE__ - 1);
    CHECK_TEXT(run.objrt_skipReason.UTF8String, "Test skipped: (1 > 2) is false - not 1");
    CHECK_TEXT(RUN(XCTSkip()).objrt_skipReason.UTF8String, "Test skipped");
    CHECK(run.hasBeenSkipped && !RUN().hasBeenSkipped);
    HEARD("end");
}

static void measuring(void) {
    __block int runs = 0;
    CHECK(freopen("measured", "w", stdout));
    RUN([test measureBlock:^{ runs++; }]; [test measureBlock:^{}]);
    CHECK(strstr(heard(), "API violation - can only record one set of metrics per test method."));
    NSArray *metrics = XCTestCase.defaultPerformanceMetrics;
    RUN([test measureMetrics:metrics automaticallyStartMeasuring:NO forBlock:^{
        [test startMeasuring];
        runs++;
        [test stopMeasuring];
    }]);
    HEARD("end");
    RUN([test measureMetrics:metrics automaticallyStartMeasuring:NO forBlock:^{}]);
    CHECK(strstr(heard(), "-startMeasuring must be called"));
    CHECK_EQUAL(runs, 20);
    NSString *line = @"Test Case '-\\[BlockCase runBody]' measured \\[Time, seconds] average: [0-9.]+, "
                      "relative standard deviation: [0-9.]+%, values: \\[([0-9.]+, ){9}[0-9.]+]\n";
    NSString *output =
        [NSString stringWithContentsOfFile:@"measured" encoding:NSUTF8StringEncoding error:NULL];
    CHECK([output rangeOfString:[NSString stringWithFormat:@"^(%@){2}$", line]
                        options:NSRegularExpressionSearch].length);
}

int main(void) {
    @autoreleasepool {
        listen_to_tests();
        steps();
        discovery();
        endings();
        measuring();
    }
}
