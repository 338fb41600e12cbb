// The results of running a test or a suite.

#import <XCTest/XCAbstractTest.h>

NS_ASSUME_NONNULL_BEGIN

@class XCTIssue;

@interface XCTestRun : NSObject

+ (instancetype)testRunWithTest:(XCTest *)test;
- (instancetype)initWithTest:(XCTest *)test;
/// The test owns its run, so this is nil once the test has been freed.
@property (readonly, weak) XCTest *test;

- (void)start;
- (void)stop;
@property (readonly, copy, nullable) NSDate *startDate;
@property (readonly, copy, nullable) NSDate *stopDate;
/// The seconds from start to stop.
@property (readonly) NSTimeInterval totalDuration;
/// The seconds spent in test cases.
@property (readonly) NSTimeInterval testDuration;

@property (readonly) NSUInteger testCaseCount;
@property (readonly) NSUInteger executionCount;
@property (readonly) NSUInteger skipCount;
/// The issues other than uncaught exceptions and thrown errors.
@property (readonly) NSUInteger failureCount;
@property (readonly) NSUInteger unexpectedExceptionCount;
@property (readonly) NSUInteger totalFailureCount;
/// Whether the run has stopped, with no failure.
@property (readonly) BOOL hasSucceeded;
@property (readonly) BOOL hasBeenSkipped;

/// Counts the issue, and tells the observers.
- (void)recordIssue:(XCTIssue *)issue;
- (void)recordFailureWithDescription:(NSString *)description
                              inFile:(nullable NSString *)filePath
                              atLine:(NSUInteger)lineNumber
                            expected:(BOOL)expected;

@end

@interface XCTestCaseRun : XCTestRun
@end

/// Its counts include those of the runs inside it.
@interface XCTestSuiteRun : XCTestRun
@property (readonly, copy) NSArray<XCTestRun *> *testRuns;
- (void)addTestRun:(XCTestRun *)testRun;
@end

NS_ASSUME_NONNULL_END
