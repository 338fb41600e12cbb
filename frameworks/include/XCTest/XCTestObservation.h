// Following tests as they run. An issue is told on the thread that recorded it, and observers are
// called by one thread at a time.

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

@class XCTExpectedFailure, XCTIssue, XCTestCase, XCTestSuite;

@protocol XCTestObservation <NSObject>
@optional

/// Sent with the main bundle, before the outermost suite starts.
- (void)testBundleWillStart:(NSBundle *)testBundle;
/// Sent with the main bundle, after the outermost suite has finished.
- (void)testBundleDidFinish:(NSBundle *)testBundle;

- (void)testSuiteWillStart:(XCTestSuite *)testSuite;
/// An issue outside any test case, such as one in `+setUp`.
- (void)testSuite:(XCTestSuite *)testSuite didRecordIssue:(XCTIssue *)issue;
- (void)testSuite:(XCTestSuite *)testSuite didRecordExpectedFailure:(XCTExpectedFailure *)expectedFailure;
- (void)testSuiteDidFinish:(XCTestSuite *)testSuite;

- (void)testCaseWillStart:(XCTestCase *)testCase;
- (void)testCase:(XCTestCase *)testCase didRecordIssue:(XCTIssue *)issue;
- (void)testCase:(XCTestCase *)testCase didRecordExpectedFailure:(XCTExpectedFailure *)expectedFailure;
- (void)testCaseDidFinish:(XCTestCase *)testCase;

/// Sent only to an observer that lacks `testSuite:didRecordIssue:`.
- (void)testSuite:(XCTestSuite *)testSuite
    didFailWithDescription:(NSString *)description
                    inFile:(nullable NSString *)filePath
                    atLine:(NSUInteger)lineNumber;
/// Sent only to an observer that lacks `testCase:didRecordIssue:`.
- (void)testCase:(XCTestCase *)testCase
    didFailWithDescription:(NSString *)description
                    inFile:(nullable NSString *)filePath
                    atLine:(NSUInteger)lineNumber;

@end

@interface XCTestObservationCenter : NSObject
@property (class, readonly) XCTestObservationCenter *sharedTestObservationCenter;
/// The observer is retained until it is removed.
- (void)addTestObserver:(id<XCTestObservation>)testObserver;
- (void)removeTestObserver:(id<XCTestObservation>)testObserver;
@end

NS_ASSUME_NONNULL_END
