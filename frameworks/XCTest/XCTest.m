// What cases and suites share: being the current test, and surviving a step that throws.

#import "Issues.h"
#import "Running.h"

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

void objrt_xct_record(XCTIssue *issue) {
    XCTest *test = objrt_xct_currentTest();
    if (!test) [NSException raise:NSInternalInconsistencyException format:@"No test is running: %@", issue];
    [test objrt_record:issue];
}

@implementation ObjrtTestInterruption
@end

@implementation ObjrtTestSkip
@end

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
    [self objrt_setRun:run];
    [run start];
    XCTest *outer = exchangeCurrentTest(self);
    [self objrt_attempt:body];
    exchangeCurrentTest(outer);
    [run stop];
}

- (void)objrt_runSkipped:(ObjrtTestSkip *)skip {
    [self objrt_perform:[self.testRunClass testRunWithTest:self] body:^{ @throw skip; }];
}

- (void)objrt_record:(XCTIssue *)issue {
    [self.testRun recordIssue:issue];
}

- (BOOL)objrt_attempt:(void (^)(void))step {
    XCTIssue *issue;
    @autoreleasepool {
        @try {
            step();
            return YES;
        } @catch (ObjrtTestSkip *skip) {
            self.testRun.objrt_skip = skip;
        } @catch (ObjrtTestInterruption *interruption) {
        } @catch (id thrown) {
            issue = [XCTIssue objrt_issueWithException:thrown];
        } @catch (...) {
            issue = [XCTIssue objrt_issueWithException:nil];
        }
        @try {
            if (issue) [self objrt_record:issue];
        } @catch (ObjrtTestInterruption *interruption) {
        }
    }
    return NO;
}

- (BOOL)objrt_attemptWithError:(BOOL (^)(NSError **))step {
    __block BOOL succeeded = NO;
    [self objrt_attempt:^{
        NSError *error;
        succeeded = step(&error);
        if (!succeeded) [self objrt_record:[XCTIssue objrt_issueWithError:error]];
    }];
    return succeeded;
}

@end
