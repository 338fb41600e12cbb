// The test that is running, and what is kept about it meanwhile.

#import <XCTest/XCTestHosting.h>

#pragma GCC visibility push(hidden)

/// The innermost test or suite that is running, on any thread.
XCTest *objrt_xct_currentTest(void);

/// The current test. Raises if there is none, so that `what` is not lost.
XCTest *objrt_xct_testFor(id what);

#pragma GCC visibility pop

@interface XCTest ()
/// Runs `body` as the current test, between the start and the stop of `run`.
- (void)objrt_perform:(XCTestRun *)run body:(void (^)(void))body;
- (void)objrt_record:(XCTIssue *)issue;
/// Runs the tests inside this one, or skips them if this one has been skipped.
- (void)objrt_runChildren;
/// Finishes every case in this test with the skip of `outer`, and runs nothing.
- (void)objrt_skipWith:(XCTestRun *)outer;
@end

@class ObjrtExpectedFailureScope, ObjrtStopwatch;

@interface XCTestRun ()
@property NSString *objrt_skipReason;
@property XCTSourceCodeLocation *objrt_skipLocation;
/// Whether the step that is running has been told to end.
@property BOOL objrt_interrupted;
/// The failures that are expected, innermost last. The array is its own lock.
@property (readonly) NSMutableArray<ObjrtExpectedFailureScope *> *objrt_scopes;
@property ObjrtStopwatch *objrt_stopwatch;
@end

@interface XCTestRun (ObjrtExpectedFailures)
/// The expected failure that this issue is, or nil.
- (XCTExpectedFailure *)objrt_match:(XCTIssue *)issue;
/// Records the expected failures that have not come.
- (void)objrt_closeScopes;
@end

@interface XCTestCase ()
/// The expectations that this case has made. The array is its own lock.
@property (readonly) NSMutableArray<XCTestExpectation *> *objrt_expectations;
@end

@interface XCTestCase (ObjrtExpectations)
/// Lets go of its expectations. With `strictly`, one that was never waited for is a failure.
- (void)objrt_dropExpectations:(BOOL)strictly;
@end
