// What a program that runs tests needs beyond Apple's interface.

#import <XCTest/XCTest.h>

NS_ASSUME_NONNULL_BEGIN

@interface XCTestSuite (ObjrtHosting)
/// Removes the cases that `keep` refuses, at any depth, and the suites that are then empty. A class's
/// `+setUp` and `+tearDown` still run around what is left of its suite.
- (void)objrt_keepTestCases:(BOOL (NS_NOESCAPE ^)(XCTestCase *testCase))keep;
@end

@interface XCTestRun (ObjrtHosting)
/// "Test skipped", with the condition and the message if there are any. Nil unless a case was skipped.
@property (readonly, nullable) NSString *objrt_skipReason;
/// Where the case was skipped.
@property (readonly, nullable) XCTSourceCodeLocation *objrt_skipLocation;
@end

NS_ASSUME_NONNULL_END
