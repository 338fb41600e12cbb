// What cases and suites share: a run, and being the current test during it.

#import "Places.h"
#import "Running.h"
#import "Steps.h"

static XCTest *currentTest;

XCTest *objrt_xct_currentTest(void) {
    @synchronized(XCTest.class) {
        return currentTest;
    }
}

static XCTest *exchangeCurrentTest(XCTest *test) {
    @synchronized(XCTest.class) {
        XCTest *outer = currentTest;
        currentTest = test;
        return outer;
    }
}

XCTest *objrt_xct_testFor(id what) {
    XCTest *test = objrt_xct_currentTest();
    if (!test) [NSException raise:NSInternalInconsistencyException format:@"No test is running: %@", what];
    return test;
}

@implementation XCTest {
    XCTestRun *_run;
}

- (NSUInteger)testCaseCount {
    return 0;
}

- (NSString *)name {
    return NSStringFromClass(self.class);
}

- (NSString *)description {
    return self.name;
}

- (Class)testRunClass {
    return XCTestRun.class;
}

- (XCTestRun *)testRun {
    @synchronized(XCTest.class) {
        return _run;
    }
}

- (void)objrt_setRun:(XCTestRun *)run {
    @synchronized(XCTest.class) {
        _run = run;
    }
}

- (void)runTest {
    XCTestRun *run = [self.testRunClass testRunWithTest:self];
    [self objrt_setRun:run];
    [self performTest:run];
}

- (void)performTest:(__unused XCTestRun *)run {
    [NSException raise:NSInternalInconsistencyException format:@"%@ must override performTest:", self.class];
}

- (BOOL)setUpWithError:(__unused NSError **)error {
    return YES;
}

- (void)setUp {
}

- (void)tearDown {
}

- (BOOL)tearDownWithError:(__unused NSError **)error {
    return YES;
}

- (void)objrt_perform:(XCTestRun *)run body:(void (^)(void))body {
    objrt_xct_watchThrows();
    [self objrt_setRun:run];
    [run start];
    XCTest *outer = exchangeCurrentTest(self);
    // One pool for all the steps: without ARC, tests keep what set-up autoreleased.
    [self objrt_attempt:^{
        @autoreleasepool {
            body();
        }
    }];
    [self objrt_attempt:^{ [run objrt_closeScopes]; }];
    exchangeCurrentTest(outer);
    [run stop];
}

- (void)objrt_skipWith:(XCTestRun *)outer {
    XCTestRun *run = [self.testRunClass testRunWithTest:self];
    run.objrt_skipReason = outer.objrt_skipReason;
    run.objrt_skipLocation = outer.objrt_skipLocation;
    [self objrt_perform:run body:^{ [self objrt_runChildren]; }];
}

- (void)objrt_runChildren {
}

- (void)objrt_record:(XCTIssue *)issue {
    [self.testRun recordIssue:issue];
}

@end
