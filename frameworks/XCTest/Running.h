// The tests that are running, and how a step of one is cut short.

#import <XCTest/XCTestHosting.h>

#pragma GCC visibility push(hidden)

/// The innermost test or suite that is running, on any thread.
XCTest *objrt_xct_currentTest(void);

/// Gives an issue to the current test. Raises if there is none, so that no failure is lost.
void objrt_xct_record(XCTIssue *issue);

#pragma GCC visibility pop

/// Thrown to end a test whose failure has been recorded.
@interface ObjrtTestInterruption : NSException
@end

/// Thrown to skip a test.
@interface ObjrtTestSkip : ObjrtTestInterruption
@property XCTSourceCodeLocation *location;
@end

@interface XCTest ()
/// Runs `body` as the current test, between the start and the stop of `run`.
- (void)objrt_perform:(XCTestRun *)run body:(void (^)(void))body;
/// Runs a step in a pool, and records what it throws. Returns whether it came to its end.
- (BOOL)objrt_attempt:(void (^)(void))step;
/// Runs a step that may return an error, and records that too.
- (BOOL)objrt_attemptWithError:(BOOL (^)(NSError **error))step;
- (void)objrt_record:(XCTIssue *)issue;
/// Finishes every case in this test as skipped, with nothing run.
- (void)objrt_runSkipped:(ObjrtTestSkip *)skip;
@end

@interface XCTestRun ()
@property ObjrtTestSkip *objrt_skip;
@end
