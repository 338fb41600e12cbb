// A test's failure.

#import <XCTest/XCTSourceCodeContext.h>

NS_ASSUME_NONNULL_BEGIN

@class XCTAttachment;

typedef NS_ENUM(NSInteger, XCTIssueType) {
    XCTIssueTypeAssertionFailure,
    XCTIssueTypeThrownError,
    XCTIssueTypeUncaughtException,
    XCTIssueTypePerformanceRegression,
    XCTIssueTypeSystem,
    XCTIssueTypeUnmatchedExpectedFailure,
};

@interface XCTIssue : NSObject <NSCopying, NSMutableCopying>

- (instancetype)initWithType:(XCTIssueType)type
          compactDescription:(NSString *)compactDescription
         detailedDescription:(nullable NSString *)detailedDescription
           sourceCodeContext:(XCTSourceCodeContext *)sourceCodeContext
             associatedError:(nullable NSError *)associatedError
                 attachments:(NSArray<XCTAttachment *> *)attachments;
- (instancetype)initWithType:(XCTIssueType)type compactDescription:(NSString *)compactDescription;

@property (readonly) XCTIssueType type;
@property (readonly, copy) NSString *compactDescription;
@property (readonly, copy, nullable) NSString *detailedDescription;
@property (readonly, strong) XCTSourceCodeContext *sourceCodeContext;
@property (readonly, strong, nullable) NSError *associatedError;
@property (readonly, copy) NSArray<XCTAttachment *> *attachments;

@end

@interface XCTMutableIssue : XCTIssue
@property (readwrite) XCTIssueType type;
@property (readwrite, copy) NSString *compactDescription;
@property (readwrite, copy, nullable) NSString *detailedDescription;
@property (readwrite, strong) XCTSourceCodeContext *sourceCodeContext;
@property (readwrite, strong, nullable) NSError *associatedError;
@property (readwrite, copy) NSArray<XCTAttachment *> *attachments;
@end

NS_ASSUME_NONNULL_END
