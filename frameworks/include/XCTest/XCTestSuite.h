// A list of tests and suites, which run in order.

#import <XCTest/XCAbstractTest.h>

NS_ASSUME_NONNULL_BEGIN

@interface XCTestSuite : XCTest

/// A new suite with the `defaultTestSuite` of each subclass of XCTestCase, in the order of their names.
@property (class, readonly) XCTestSuite *defaultTestSuite;

/// The tests of a class, between its `+setUp` and `+tearDown`.
+ (instancetype)testSuiteForTestCaseClass:(Class)testCaseClass;
/// The tests of "Class", or the one test "Class/method". The suite is empty if there is none.
+ (instancetype)testSuiteForTestCaseWithName:(NSString *)name;
+ (instancetype)testSuiteWithName:(NSString *)name;
- (instancetype)initWithName:(NSString *)name;

- (void)addTest:(XCTest *)test;
@property (readonly, copy) NSArray<__kindof XCTest *> *tests;

@end

NS_ASSUME_NONNULL_END
