// A step is a set-up, a test method or a tear-down. An exception ends it, and the test goes on to the next.

#import <XCTest/XCTest.h>

/// Thrown to end a step whose failure or skip has been recorded.
@interface ObjrtTestInterruption : NSException
@end

#pragma GCC visibility push(hidden)

/// The return address of the innermost step on this thread, or NULL if it is running none.
void *objrt_xct_step(void);

/// Whether an exception from here would reach the step. libdispatch does not survive one, and Base's run
/// loop swallows it.
BOOL objrt_xct_canUnwind(void);

#pragma GCC visibility pop

@interface XCTest (ObjrtSteps)
/// Runs a step, and records what it throws. Returns whether it came to its end.
- (BOOL)objrt_attempt:(void (NS_NOESCAPE ^)(void))step;
/// Runs a step that may return an error, and records that too.
- (BOOL)objrt_attemptWithError:(BOOL (^)(NSError **error))step;
/// Runs a step that ends by calling back, and waits for that.
- (BOOL)objrt_attemptAsynchronously:(void (^)(void (^completion)(NSError *error)))step;
/// Ends the step now if it can be unwound, and otherwise as soon as it waits.
- (void)objrt_interrupt;
@end
