// The way of an issue: through overrides, past expected failures, to observers.
// flags: -framework XCTest
#include "transcript.h"

@interface Overriding : XCTestCase
@end

@implementation Overriding
- (void)recordIssue:(XCTIssue *)issue {
    note(@"new");
    XCTMutableIssue *changed = [issue mutableCopy];
    changed.detailedDescription = @"detail";
    if (![issue.compactDescription hasSuffix:@"drop new"]) [super recordIssue:changed];
}
- (void)recordFailureWithDescription:(NSString *)text
                              inFile:(NSString *)file
                              atLine:(NSUInteger)line
                            expected:(BOOL)expected {
    note(@"old");
    if ([text hasSuffix:@"drop old"]) return;
    if ([text hasSuffix:@"change"]) text = @"changed";
    [super recordFailureWithDescription:text inFile:file atLine:line expected:expected];
}
- (void)testIt {
    XCTFail();
    HEARD("new|old|failed");
    CHECK_PLACE(2);
    CHECK_TEXT(lastIssue.detailedDescription.UTF8String, "detail");
    [self recordFailureWithDescription:@"direct" inFile:@"a b.m" atLine:3 expected:NO];
    HEARD("old|new|direct");
    CHECK_TEXT(lastIssue.sourceCodeContext.location.objrt_filePath.UTF8String, "a b.m");
    XCTFail(@"drop new");
    XCTFail(@"drop old");
    XCTFail(@"change");
    HEARD("new|new|old|new|old|changed");
}
@end

static void overrides(void) {
    XCTestSuite *suite = Overriding.defaultTestSuite;
    [suite runTest];
    CHECK(suite.testRun.failureCount == 2 && suite.testRun.unexpectedExceptionCount == 1);
    RUN(CHECK(_XCTCurrentTestCase() == test); _XCTPreformattedFailureHandler(test, YES, @"f", 1, @"a", @"%"));
    HEARD("a - %|end");
}

static void on_another_thread(dispatch_block_t block) {
    dispatch_group_t group = dispatch_group_create();
    dispatch_group_async(group, dispatch_get_global_queue(0, 0), block);
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
}

static void strays(void) {
    XCTestRun *run = RUN(dispatch_apply(200, dispatch_get_global_queue(0, 0), ^(__unused size_t i) {
        XCTFail();
    }));
    CHECK_EQUAL(run.failureCount, 200);
    heard();
    __block XCTestCase *finished;
    RUN(finished = test);
    RUN([finished recordFailureWithDescription:@"late" inFile:@"f" atLine:1 expected:YES]);
    HEARD("end|late (from -[BlockCase runBody], which is not running)|end");
    @try {
        XCTFail();
    } @catch (NSException *exception) {
        note(exception.reason);
    }
    CHECK(strstr(heard(), "No test is running"));
}

static void expected_failures(void) {
    CHECK(RUN(XCTExpectFailure(@"a"); XCTFail(); on_another_thread(^{ XCTFail(@"2"); })).hasSucceeded);
    HEARD("known a: failed|known a: failed - 2|end");
    CHECK(!RUN(XCTExpectFailure(@"a"); note(@"then")).hasSucceeded);
    CHECK_PLACE(1);
    HEARD("then|end|Expected failure 'a' but none recorded");
    CHECK_EQUAL(lastIssue.type, XCTIssueTypeUnmatchedExpectedFailure);
    RUN(XCTExpectFailure(@"a"); XCTExpectFailureInBlock(@"b", ^{ XCTFail(); }); XCTFail());
    HEARD("known b: failed|known a: failed|end");
    RUN(XCTExpectFailureInBlock(nil, ^{ on_another_thread(^{ XCTFail(); }); }));
    HEARD("failed|Expected failure but none recorded|end");
    RUN(XCTExpectFailureInBlock(@"a", ^{ [NSException raise:@"N" format:@"r"]; }));
    HEARD("known a: failed: caught \"N\", \"r\"");

    XCTExpectedFailureOptions *options = XCTExpectedFailureOptions.nonStrictOptions;
    options.issueMatcher = ^BOOL(XCTIssue *issue) { return [issue.compactDescription hasSuffix:@"2"]; };
    RUN(XCTExpectFailureWithOptions(@"a", options));
    HEARD("end");
    RUN(XCTExpectFailureWithOptionsInBlock(@"a", options, ^{ XCTFail(@"1"), XCTFail(@"2"); }));
    HEARD("failed - 1|known a: failed - 2|end");
    options.enabled = NO;
    options.strict = YES;
    RUN(XCTExpectFailureWithOptions(@"a", options); XCTFail(@"2"));
    HEARD("failed - 2|end");
}

@interface Older : NSObject <XCTestObservation>
@end

@implementation Older
- (void)testBundleWillStart:(__unused NSBundle *)bundle { note(@"{"); }
- (void)testBundleDidFinish:(__unused NSBundle *)bundle { note(@"}"); }
- (void)testSuiteWillStart:(XCTestSuite *)suite { note(suite.name); }
- (void)testSuiteDidFinish:(XCTestSuite *)suite { note(@(suite.testRun.totalFailureCount).stringValue); }
- (void)testCaseWillStart:(__unused XCTestCase *)test { note(@"("); }
- (void)testCaseDidFinish:(__unused XCTestCase *)test { note(@")"); }
- (void)testCase:(__unused XCTestCase *)test
    didFailWithDescription:(NSString *)text
                    inFile:(NSString *)file
                    atLine:(NSUInteger)line {
    note([NSString stringWithFormat:@"%@:%lu: %@", file, line, text]);
}
@end

static void observers(void) {
    BlockCase *test = [BlockCase testCaseWithSelector:@selector(runBody)];
    test.body = ^(XCTestCase *test) {
        [test recordFailureWithDescription:@"x" inFile:@"f" atLine:1 expected:YES];
    };
    XCTestSuite *outer = [XCTestSuite testSuiteWithName:@"outer"];
    XCTestSuite *inner = [XCTestSuite testSuiteWithName:@"inner"];
    [inner addTest:test];
    [outer addTest:inner];
    Older *older = [Older new];
    [XCTestObservationCenter.sharedTestObservationCenter addTestObserver:older];
    [outer runTest];
    HEARD("{|outer|inner|(|x|f:1: x|end|)|1|1|}");
    [XCTestObservationCenter.sharedTestObservationCenter removeTestObserver:older];
    [outer runTest];
    HEARD("x|end");
}

int main(void) {
    @autoreleasepool {
        listen_to_tests();
        overrides();
        strays();
        expected_failures();
        observers();
    }
}
