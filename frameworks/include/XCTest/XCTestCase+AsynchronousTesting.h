// Expectations that belong to a test case. It fails if a wait does not complete, or if it never waits.

#import <XCTest/XCTKVOExpectation.h>
#import <XCTest/XCTNSNotificationExpectation.h>
#import <XCTest/XCTNSPredicateExpectation.h>
#import <XCTest/XCTWaiter.h>
#import <XCTest/XCTestCase.h>

NS_ASSUME_NONNULL_BEGIN

OBJC_EXTERN NSString *const XCTestErrorDomain;

typedef NS_ENUM(NSInteger, XCTestErrorCode) {
    XCTestErrorCodeTimeoutWhileWaiting,
    XCTestErrorCodeFailureWhileWaiting,
};

typedef void (^XCWaitCompletionHandler)(NSError *_Nullable error);

@interface XCTestCase (AsynchronousTesting) <XCTWaiterDelegate>

- (XCTestExpectation *)expectationWithDescription:(NSString *)description;
- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object
                                                     keyPath:(NSString *)keyPath
                                               expectedValue:(nullable id)expectedValue;
- (XCTestExpectation *)keyValueObservingExpectationForObject:(id)object
                                                     keyPath:(NSString *)keyPath
                                                     handler:(nullable XCKeyValueObservingExpectationHandler)
                                                                 handler;
- (XCTestExpectation *)expectationForNotification:(NSNotificationName)name
                                           object:(nullable id)object
                                          handler:(nullable XCNotificationExpectationHandler)handler;
- (XCTestExpectation *)expectationForNotification:(NSNotificationName)name
                                           object:(nullable id)object
                               notificationCenter:(NSNotificationCenter *)center
                                          handler:(nullable XCNotificationExpectationHandler)handler;
- (XCTestExpectation *)expectationForPredicate:(NSPredicate *)predicate
                           evaluatedWithObject:(nullable id)object
                                       handler:(nullable XCPredicateExpectationHandler)handler;

/// Waits for all that this case has made and not yet waited for. The handler is called whatever the result.
- (void)waitForExpectationsWithTimeout:(NSTimeInterval)timeout
                               handler:(nullable XCWaitCompletionHandler)handler;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations
                    timeout:(NSTimeInterval)seconds
               enforceOrder:(BOOL)enforceOrder;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations timeout:(NSTimeInterval)seconds;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations enforceOrder:(BOOL)enforceOrder;
- (void)waitForExpectations:(NSArray<XCTestExpectation *> *)expectations;

@end

NS_ASSUME_NONNULL_END
