// An expectation that a predicate fulfils. It is evaluated from time to time during the wait.

#import <XCTest/XCTestExpectation.h>

NS_ASSUME_NONNULL_BEGIN

/// Called when the predicate is true. Returns whether that fulfils the expectation.
typedef BOOL (^XCPredicateExpectationHandler)(void);

@interface XCTNSPredicateExpectation : XCTestExpectation

- (instancetype)initWithPredicate:(NSPredicate *)predicate object:(nullable id)object;

@property (readonly, copy) NSPredicate *predicate;
@property (readonly, strong, nullable) id object;
@property (copy, nullable) XCPredicateExpectationHandler handler;

@end

NS_ASSUME_NONNULL_END
