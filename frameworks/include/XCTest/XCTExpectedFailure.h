// Failures that are known, and so do not fail the test. One that never comes does fail it.

#import <XCTest/XCTIssue.h>

NS_ASSUME_NONNULL_BEGIN

@interface XCTExpectedFailureOptions : NSObject <NSCopying>
/// Says which issues are expected. At first all are.
@property (copy) BOOL (^issueMatcher)(XCTIssue *issue);
/// YES at first. With NO, nothing is expected.
@property (getter=isEnabled) BOOL enabled;
/// YES at first. With NO, the failure need not come.
@property (getter=isStrict) BOOL strict;
+ (XCTExpectedFailureOptions *)nonStrictOptions;
@end

@interface XCTExpectedFailure : NSObject
@property (readonly, copy, nullable) NSString *failureReason;
@property (readonly) XCTIssue *issue;
@end

/// Expects failures until the test ends: from any thread if called on the test's own, else from this one.
OBJC_EXTERN void XCTExpectFailure(NSString *_Nullable failureReason);
OBJC_EXTERN void XCTExpectFailureWithOptions(NSString *_Nullable failureReason,
                                             XCTExpectedFailureOptions *options);

/// Expects failures from this thread while the block runs.
OBJC_EXTERN void XCTExpectFailureInBlock(NSString *_Nullable failureReason, void (NS_NOESCAPE ^block)(void));
OBJC_EXTERN void XCTExpectFailureWithOptionsInBlock(NSString *_Nullable failureReason,
                                                    XCTExpectedFailureOptions *options,
                                                    void (NS_NOESCAPE ^block)(void));

NS_ASSUME_NONNULL_END
