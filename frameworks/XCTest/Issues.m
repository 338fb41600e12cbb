// Makes issues of failed assertions, exceptions and errors.

#import "Issues.h"

#import "Places.h"

@implementation XCTIssue (ObjrtMaking)

- (BOOL)objrt_isExpected {
    return self.type != XCTIssueTypeUncaughtException && self.type != XCTIssueTypeThrownError;
}

+ (instancetype)objrt_issueWithDescription:(NSString *)description
                                      file:(NSString *)file
                                      line:(NSUInteger)line
                                  expected:(BOOL)expected {
    XCTSourceCodeLocation *location;
    if (file.length) location = [[XCTSourceCodeLocation alloc] initWithFilePath:file lineNumber:line];
    return [[self alloc] initWithType:expected ? XCTIssueTypeAssertionFailure : XCTIssueTypeUncaughtException
                   compactDescription:description
                  detailedDescription:nil
                    sourceCodeContext:[[XCTSourceCodeContext alloc] initWithLocation:location]
                      associatedError:nil
                          attachments:@[]];
}

+ (instancetype)objrt_issueOfType:(XCTIssueType)type
                      description:(NSString *)description
                        callStack:(NSArray *)callStack {
    return [[self alloc] initWithType:type
                   compactDescription:description
                  detailedDescription:nil
                    sourceCodeContext:objrt_xct_contextOf(callStack)
                      associatedError:nil
                          attachments:@[]];
}

+ (instancetype)objrt_issueWithDescription:(NSString *)description {
    return [self objrt_issueOfType:XCTIssueTypeAssertionFailure
                       description:description
                         callStack:objrt_xct_callStack()];
}

+ (instancetype)objrt_issueWithException:(id)thrown {
    NSString *what = @"an unknown exception";
    if ([thrown isKindOfClass:NSException.class])
        what = [NSString stringWithFormat:@"\"%@\", \"%@\"", [thrown name], [thrown reason]];
    else if (thrown)
        what = [NSString stringWithFormat:@"\"%@\", \"%@\"", [thrown class], thrown];
    return [self objrt_issueOfType:XCTIssueTypeUncaughtException
                       description:[@"failed: caught " stringByAppendingString:what]
                         callStack:objrt_xct_callStackOfThrow(thrown)];
}

+ (instancetype)objrt_issueWithError:(NSError *)error {
    return [[self alloc] initWithType:XCTIssueTypeThrownError
                   compactDescription:[NSString stringWithFormat:@"failed: caught error: \"%@\"", error]
                  detailedDescription:nil
                    sourceCodeContext:[XCTSourceCodeContext new]
                      associatedError:error
                          attachments:@[]];
}

@end
