// The issues that XCTest makes itself.

#import <XCTest/XCTIssue.h>

@interface XCTIssue (ObjrtMaking)
/// `file` may be nil. An issue that is not `expected` counts as an uncaught exception.
+ (instancetype)objrt_issueWithDescription:(NSString *)description
                                      file:(NSString *)file
                                      line:(NSUInteger)line
                                  expected:(BOOL)expected;
/// Nil stands for an exception that is not an object.
+ (instancetype)objrt_issueWithException:(id)thrown;
+ (instancetype)objrt_issueWithError:(NSError *)error;
@end
