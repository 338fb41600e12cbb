// Counts what happens in a run, and tells the observers of it.

#import <stdatomic.h>

#import "Issues.h"
#import "Observers.h"
#import "Running.h"

@interface XCTestRun ()
@property (copy) NSDate *startDate, *stopDate;
@end

@implementation XCTestRun {
    atomic_ulong _failures, _exceptions;
    NSUInteger _testCaseCount;
}

+ (instancetype)testRunWithTest:(XCTest *)test {
    return [[self alloc] initWithTest:test];
}

- (instancetype)initWithTest:(XCTest *)test {
    if (!(self = [super init])) return nil;
    _test = test;
    _objrt_scopes = [NSMutableArray array];
    _testCaseCount = test.testCaseCount;
    return self;
}

- (void)start {
    self.startDate = [NSDate new];
}

- (void)stop {
    self.stopDate = [NSDate new];
}

- (NSTimeInterval)totalDuration {
    return self.stopDate ? [self.stopDate timeIntervalSinceDate:self.startDate] : 0;
}

- (NSTimeInterval)testDuration { return self.totalDuration; }
- (NSUInteger)executionCount { return self.stopDate != nil; }
- (NSUInteger)skipCount { return self.hasBeenSkipped; }
- (NSUInteger)failureCount { return _failures; }
- (NSUInteger)unexpectedExceptionCount { return _exceptions; }
- (NSUInteger)totalFailureCount { return self.failureCount + self.unexpectedExceptionCount; }
- (BOOL)hasSucceeded { return self.stopDate && !self.totalFailureCount; }
- (BOOL)hasBeenSkipped { return self.objrt_skipReason != nil; }

- (void)recordIssue:(XCTIssue *)issue {
    XCTExpectedFailure *expected = [self objrt_match:issue];
    if (expected) return [self objrt_announceExpectedFailure:expected];
    atomic_fetch_add(issue.objrt_isExpected ? &_failures : &_exceptions, 1);
    [self objrt_announceIssue:issue];
}

// Observers hear only of cases and suites.
- (void)objrt_announceIssue:(__unused XCTIssue *)issue {}
- (void)objrt_announceExpectedFailure:(__unused XCTExpectedFailure *)failure {}

- (void)recordFailureWithDescription:(NSString *)description
                              inFile:(NSString *)file
                              atLine:(NSUInteger)line
                            expected:(BOOL)expected {
    XCTIssue *issue = [XCTIssue objrt_issueWithDescription:description file:file line:line expected:expected];
    [self recordIssue:issue];
}

@end

@implementation XCTestCaseRun

- (void)start {
    [super start];
    [XCTestObservationCenter objrt_send:@selector(testCaseWillStart:) with:self.test with:nil];
}

- (void)stop {
    [super stop];
    [XCTestObservationCenter objrt_sendInReverse:@selector(testCaseDidFinish:) with:self.test];
}

- (void)objrt_announceExpectedFailure:(XCTExpectedFailure *)failure {
    [XCTestObservationCenter objrt_send:@selector(testCase:didRecordExpectedFailure:)
                                   with:self.test
                                   with:failure];
}

- (void)objrt_announceIssue:(XCTIssue *)issue {
    [XCTestObservationCenter objrt_sendIssue:issue
                                          of:self.test
                                          by:@selector(testCase:didRecordIssue:)
                                          or:@selector(testCase:didFailWithDescription:inFile:atLine:)];
}

@end

@implementation XCTestSuiteRun {
    NSMutableArray<XCTestRun *> *_runs;
}

- (NSArray *)testRuns {
    @synchronized(self) {
        return [_runs copy] ?: @[];
    }
}

- (void)addTestRun:(XCTestRun *)run {
    @synchronized(self) {
        if (!_runs) _runs = [NSMutableArray array];
        [_runs addObject:run];
    }
}

- (void)start {
    [super start];
    if (!objrt_xct_currentTest())
        [XCTestObservationCenter objrt_send:@selector(testBundleWillStart:)
                                       with:NSBundle.mainBundle
                                       with:nil];
    [XCTestObservationCenter objrt_send:@selector(testSuiteWillStart:) with:self.test with:nil];
}

- (void)stop {
    [super stop];
    [XCTestObservationCenter objrt_sendInReverse:@selector(testSuiteDidFinish:) with:self.test];
    if (!objrt_xct_currentTest())
        [XCTestObservationCenter objrt_sendInReverse:@selector(testBundleDidFinish:)
                                                with:NSBundle.mainBundle];
}

- (void)objrt_announceExpectedFailure:(XCTExpectedFailure *)failure {
    [XCTestObservationCenter objrt_send:@selector(testSuite:didRecordExpectedFailure:)
                                   with:self.test
                                   with:failure];
}

- (void)objrt_announceIssue:(XCTIssue *)issue {
    [XCTestObservationCenter objrt_sendIssue:issue
                                          of:self.test
                                          by:@selector(testSuite:didRecordIssue:)
                                          or:@selector(testSuite:didFailWithDescription:inFile:atLine:)];
}

- (double)objrt_sum:(SEL)getter {
    double sum = 0;
    for (XCTestRun *run in self.testRuns) sum += [[run valueForKey:NSStringFromSelector(getter)] doubleValue];
    return sum;
}

- (NSTimeInterval)testDuration { return [self objrt_sum:_cmd]; }
- (NSUInteger)executionCount { return [self objrt_sum:_cmd]; }
- (NSUInteger)skipCount { return [self objrt_sum:_cmd]; }
- (NSUInteger)failureCount { return super.failureCount + [self objrt_sum:_cmd]; }
- (NSUInteger)unexpectedExceptionCount { return super.unexpectedExceptionCount + [self objrt_sum:_cmd]; }

@end
