// What a test case and a suite have in common.

#import <Foundation/Foundation.h>

NS_ASSUME_NONNULL_BEGIN

@class XCTestRun;

@interface XCTest : NSObject

@property (readonly) NSUInteger testCaseCount;
@property (readonly, copy) NSString *name;
@property (readonly, nullable) Class testRunClass;
/// The latest run, or nil before the first.
@property (readonly, nullable) XCTestRun *testRun;

/// Makes a run of `testRunClass`, and gives it to `performTest:`.
- (void)runTest;
/// Runs the test and keeps its results in `run`. This is for overriding; call `runTest`.
- (void)performTest:(XCTestRun *)run;

/// Comes before `setUp`. Returning NO fails the test without running it.
- (BOOL)setUpWithError:(NSError **)error;
- (void)setUp;
- (void)tearDown;
/// Comes after `tearDown`. Returning NO fails the test.
- (BOOL)tearDownWithError:(NSError **)error;

@end

NS_ASSUME_NONNULL_END
