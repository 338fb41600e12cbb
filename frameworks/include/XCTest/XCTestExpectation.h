// Something that a test waits for.

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

@interface XCTestExpectation : NSObject

- (instancetype)initWithDescription:(NSString *)expectationDescription;
@property (copy) NSString *expectationDescription;

/// An inverted expectation fails if it is fulfilled, so a wait for it lasts its whole timeout.
@property (getter=isInverted) BOOL inverted;
/// How many calls of `fulfill` it takes: 1 at first, and never 0.
@property (nonatomic) NSUInteger expectedFulfillmentCount;
/// Whether a call beyond those is a failure. It is YES from `-[XCTestCase expectationWithDescription:]`.
@property BOOL assertForOverFulfill;

/// Any thread may call this.
- (void)fulfill;

@end

NS_ASSUME_NONNULL_END
