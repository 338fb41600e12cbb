// What expectations, waiters and test cases know of one another.

#import <XCTest/XCTWaiter.h>

@interface XCTestExpectation ()
/// Zero until it is fulfilled. One that is fulfilled later has a larger number.
@property (readonly) NSUInteger objrt_order;
@property (readonly) BOOL objrt_hasBeenWaitedFor;
/// Where a test case made it.
@property NSArray<NSNumber *> *objrt_origin;

/// `wake` is called at each fulfilment, on its thread, until `objrt_endWait`.
- (void)objrt_beginWait:(void (^)(void))wake;
/// For a kind that must look for its condition. The waiter calls it from time to time.
- (void)objrt_poll;
/// A kind that observes something stops here. It may be called twice, or with no wait begun.
- (void)objrt_endWait;
@end

@interface XCTWaiter ()
/// The timeout of the latest wait.
@property (readonly) NSTimeInterval objrt_timeout;
/// The result of the latest wait, which is known even if the delegate throws.
@property (readonly) XCTWaiterResult objrt_result;
@end

/// Raises what Apple raises for a misuse.
#define API_VIOLATION(...) \
    [NSException raise:NSInternalInconsistencyException format:@"API violation - " __VA_ARGS__]
