// An expectation that a notification fulfils.

#import <XCTest/XCTestExpectation.h>

NS_ASSUME_NONNULL_BEGIN

/// Returns whether this notification fulfils the expectation.
typedef BOOL (^XCNotificationExpectationHandler)(NSNotification *notification);

@interface XCTNSNotificationExpectation : XCTestExpectation

/// An `object` of nil means any.
- (instancetype)initWithName:(NSNotificationName)notificationName
                      object:(nullable id)object
          notificationCenter:(NSNotificationCenter *)notificationCenter;
- (instancetype)initWithName:(NSNotificationName)notificationName object:(nullable id)object;
- (instancetype)initWithName:(NSNotificationName)notificationName;

@property (readonly, copy) NSNotificationName notificationName;
@property (readonly, strong, nullable) id observedObject;
@property (readonly, strong) NSNotificationCenter *notificationCenter;
@property (copy, nullable) XCNotificationExpectationHandler handler;

@end

NS_ASSUME_NONNULL_END
