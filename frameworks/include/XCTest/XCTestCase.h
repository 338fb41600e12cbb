// One test. Each method of a subclass that starts with "test", takes nothing and returns nothing is
// run on an instance of its own.

#import <XCTest/XCAbstractTest.h>

NS_ASSUME_NONNULL_BEGIN

@class XCTIssue, XCTestSuite;

@interface XCTestCase : XCTest

+ (instancetype)testCaseWithInvocation:(nullable NSInvocation *)invocation;
- (instancetype)initWithInvocation:(nullable NSInvocation *)invocation;
/// Nil if the class has no such method.
+ (nullable instancetype)testCaseWithSelector:(SEL)selector;
- (instancetype)initWithSelector:(SEL)selector;

@property (strong, nullable) NSInvocation *invocation;
/// YES at first. With NO, a failure ends the test, and tear-down follows.
@property BOOL continueAfterFailure;

/// Runs set-up, the test method and tear-down.
- (void)invokeTest;
/// The blocks run before `tearDown`, the latest first.
- (void)addTeardownBlock:(void (^)(void))block;
- (void)addAsyncTeardownBlock:(void (^)(void (^completion)(NSError *_Nullable error)))block;
/// The first set-up of all. The run loop runs until `completion` is called.
- (void)setUpWithCompletionHandler:(void (^)(NSError *_Nullable error))completion;
/// The last tear-down of all. The run loop runs until `completion` is called.
- (void)tearDownWithCompletionHandler:(void (^)(NSError *_Nullable error))completion;

/// Every failure passes through here. An override may change it, or drop it by not calling super.
- (void)recordIssue:(XCTIssue *)issue;
/// The older form of `recordIssue:`. An override of this sees every failure too. `expected` is YES for
/// an assertion, and NO for an exception.
- (void)recordFailureWithDescription:(NSString *)description
                              inFile:(NSString *)filePath
                              atLine:(NSUInteger)lineNumber
                            expected:(BOOL)expected;

/// One for each test method, inherited ones included, in the order of their names.
@property (class, readonly, copy) NSArray<NSInvocation *> *testInvocations;
/// A case for each of `testInvocations`, between the class's `setUp` and `tearDown`.
@property (class, readonly) XCTestSuite *defaultTestSuite;

/// Runs once, before the class's first test.
+ (void)setUp;
/// Runs once, after the class's last test.
+ (void)tearDown;

@end

typedef NSString *XCTPerformanceMetric;
OBJC_EXTERN XCTPerformanceMetric const XCTPerformanceMetric_WallClockTime;

/// A test may measure once. The block runs ten times, and one line gives the times. There are no baselines.
@interface XCTestCase (Performance)
@property (class, readonly, copy) NSArray<XCTPerformanceMetric> *defaultPerformanceMetrics;
- (void)measureBlock:(void (NS_NOESCAPE ^)(void))block;
- (void)measureMetrics:(NSArray<XCTPerformanceMetric> *)metrics
    automaticallyStartMeasuring:(BOOL)automaticallyStartMeasuring
                       forBlock:(void (NS_NOESCAPE ^)(void))block;
/// Once in each run of the block, unless measuring starts automatically.
- (void)startMeasuring;
/// At most once in each run of the block. Otherwise measuring stops as the block ends.
- (void)stopMeasuring;
@end

NS_ASSUME_NONNULL_END
