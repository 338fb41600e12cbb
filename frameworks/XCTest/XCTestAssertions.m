// The functions that the macros for assertions and skips call.

#import "Issues.h"
#import "Running.h"
#import "Steps.h"

#define FORMATTED(format)                                                                             \
    ({                                                                                                \
        va_list arguments;                                                                            \
        va_start(arguments, format);                                                                  \
        NSString *text = format ? [[NSString alloc] initWithFormat:format arguments:arguments] : nil; \
        va_end(arguments);                                                                            \
        text;                                                                                         \
    })

static NSString *joined(NSString *start, NSString *separator, NSString *optional) {
    return optional.length ? [NSString stringWithFormat:@"%@%@%@", start, separator, optional] : start;
}

// __FILE__ need not be UTF-8.
static NSString *pathFrom(const char *bytes) {
    return @(bytes) ?: [NSString stringWithCString:bytes encoding:NSISOLatin1StringEncoding];
}

XCTestCase *_XCTCurrentTestCase(void) {
    XCTest *test = objrt_xct_currentTest();
    return [test isKindOfClass:XCTestCase.class] ? (XCTestCase *)test : nil;
}

void _XCTPreformattedFailureHandler(XCTestCase *test, BOOL expected, NSString *file, NSUInteger line,
                                    NSString *condition, NSString *message) {
    NSString *text = condition.length ? joined(condition, @" - ", message) : message;
    XCTIssue *issue = [XCTIssue objrt_issueWithDescription:text file:file line:line expected:expected];
    [[test isKindOfClass:XCTestCase.class] ? test : objrt_xct_testFor(issue) objrt_record:issue];
}

void _XCTFailureHandler(XCTestCase *test, BOOL expected, const char *file, NSUInteger line,
                        NSString *condition, NSString *format, ...) {
    _XCTPreformattedFailureHandler(test, expected, pathFrom(file), line, condition, FORMATTED(format));
}

void _XCTSkipHandler(const char *file, NSUInteger line, NSString *condition, NSString *format, ...) {
    NSString *reason = joined(joined(@"Test skipped", @": ", condition), @" - ", FORMATTED(format));
    XCTest *test = objrt_xct_testFor(reason);
    XCTestRun *run = test.testRun;
    run.objrt_skipLocation = [[XCTSourceCodeLocation alloc] initWithFilePath:pathFrom(file) lineNumber:line];
    run.objrt_skipReason = reason;
    [test objrt_interrupt];
}

NSString *objrt_xct_format(NSString *format, ...) {
    return FORMATTED(format);
}

NSString *objrt_xct_condition(NSString *fault, NSString *claim, ...) {
    return joined([NSString stringWithFormat:@"(%@) failed", FORMATTED(claim)], @": ", fault);
}

NSString *objrt_xct_throwing(id thrown) {
    if (!thrown) return @"throwing an unknown exception";
    id reason = [thrown isKindOfClass:NSException.class] ? [thrown reason] : thrown;
    return [NSString stringWithFormat:@"throwing \"%@\"", reason];
}

NSString *objrt_xct_throwingNamed(id thrown) {
    if (![thrown isKindOfClass:NSException.class]) return objrt_xct_throwing(thrown);
    NSException *exception = thrown;
    return [NSString
        stringWithFormat:@"throwing <%@, \"%@\", \"%@\">", exception.class, exception.name, exception.reason];
}

BOOL objrt_xct_matches(id thrown, Class cls, NSString *name) {
    if (![thrown isKindOfClass:cls]) return NO;
    return !name || ([thrown respondsToSelector:@selector(name)] && [name isEqual:[thrown name]]);
}

void objrt_xct_passInterruption(id thrown) {
    if ([thrown isKindOfClass:ObjrtTestInterruption.class]) @throw thrown;
}
