// The issues that XCTest makes itself.

#import <XCTest/XCTIssue.h>

@interface XCTIssue (ObjrtMaking)
/// NO for an exception or an error, which a run counts apart from other failures.
@property (readonly) BOOL objrt_isExpected;
/// `file` may be nil. An issue that is not `expected` counts as an uncaught exception.
+ (instancetype)objrt_issueWithDescription:(NSString *)description
                                      file:(NSString *)file
                                      line:(NSUInteger)line
                                  expected:(BOOL)expected;
/// A failure at the user's line that led to this call.
+ (instancetype)objrt_issueWithDescription:(NSString *)description;
/// A failure at the user's innermost line in a call stack.
+ (instancetype)objrt_issueOfType:(XCTIssueType)type
                      description:(NSString *)description
                        callStack:(NSArray<NSNumber *> *)callStack;
/// Nil stands for an exception that is not an object.
+ (instancetype)objrt_issueWithException:(id)thrown;
+ (instancetype)objrt_issueWithError:(NSError *)error;
@end
