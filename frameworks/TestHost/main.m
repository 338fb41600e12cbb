// Runs the test cases that objrt-test chooses, and tells it what they do. Started by hand, as under
// a debugger, it runs those whose Class/method matches an argument.

#import "host.h"

#import <XCTest/XCTestHosting.h>
#import <fnmatch.h>
#import <objc/runtime.h>

// Marks the chosen tests and their suites, since a test may run others for its own purposes.
static char nameKey;

static NSString *chosenName(XCTest *test) { return objc_getAssociatedObject(test, &nameKey); }

// A string may hold zeros and halves of surrogate pairs, and a C string of UTF-8 can have neither.
static const char *textOf(NSString *string) {
    NSMutableString *text = [NSMutableString string];
    for (NSUInteger i = 0, length = string.length; i < length; i++) {
        unichar pair[2] = {[string characterAtIndex:i], i + 1 < length ? [string characterAtIndex:i + 1] : 0};
        bool isPair = pair[0] >> 10 == 0x36 && pair[1] >> 10 == 0x37;
        if (!pair[0] || (!isPair && pair[0] >> 11 == 0x1b) || pair[0] == 0xfeff || pair[0] >= 0xfffe)
            [text appendFormat:@"\\u{%x}", pair[0]];
        else
            [text appendString:[NSString stringWithCharacters:pair length:1 + isPair]];
        i += isPair;
    }
    return text.UTF8String;
}

static bool report(const char *kind, XCTSourceCodeLocation *place, NSString *text) {
    // A child that returns from its test must not run the others again.
    if (isForkedChild()) _exit(0);
    const char *file = textOf(place.objrt_filePath);
    if (hasChannel()) return ask(kind, file, MAX(place.lineNumber, 0), textOf(text));
    if (place) fprintf(stderr, "%s:%ld: ", file, (long)place.lineNumber);
    return fprintf(stderr, "%s %s\n", kind, textOf(text));
}

@interface ObjrtTestReporter : NSObject <XCTestObservation>
@end

@implementation ObjrtTestReporter

- (void)testSuiteWillStart:(XCTestSuite *)suite {
    if (chosenName(suite)) report("suite", nil, chosenName(suite));
}

- (void)testCaseWillStart:(XCTestCase *)test {
    if (chosenName(test)) report("start", nil, chosenName(test));
}

- (void)testCaseDidFinish:(XCTestCase *)test {
    if (!chosenName(test)) return;
    XCTestRun *run = test.testRun;
    if (run.hasBeenSkipped) report("skip", run.objrt_skipLocation, run.objrt_skipReason);
    report("finish", nil, chosenName(test));
}

- (void)testCase:(XCTest *)test didRecordIssue:(XCTIssue *)issue {
    if (chosenName(test)) report("issue", issue.sourceCodeContext.location, issue.compactDescription);
}

- (void)testSuite:(XCTestSuite *)suite didRecordIssue:(XCTIssue *)issue {
    [self testCase:(id)suite didRecordIssue:issue];
}

@end

// Libraries that make tests at run time, such as Specta, override `name`.
static NSString *nameOf(XCTestCase *test) {
    NSString *name = test.name ?: @"";
    NSRange space = [name rangeOfString:@" "];
    if (![name hasPrefix:@"-["] || ![name hasSuffix:@"]"] || !space.length)
        return [NSString stringWithFormat:@"%s/%@", class_getName(test.class), name];
    name = [name stringByReplacingCharactersInRange:space withString:@"/"];
    return [name substringWithRange:NSMakeRange(2, name.length - 3)];
}

static void markSuites(XCTestSuite *suite) {
    objc_setAssociatedObject(suite, &nameKey, suite.name ?: @"", OBJC_ASSOCIATION_COPY);
    for (id test in suite.tests)
        if ([test isKindOfClass:XCTestSuite.class]) markSuites(test);
}

static bool isNamedIn(char **globs, NSString *name) {
    for (char **glob = globs; *glob; glob++)
        if (fnmatch(*glob, textOf(name), 0) == 0) return true;
    return !*globs;
}

int main(__unused int count, char **arguments) {
    @autoreleasepool {
        XCTestSuite *all = XCTestSuite.defaultTestSuite;
        [all objrt_keepTestCases:^BOOL(XCTestCase *test) {
            NSString *name = nameOf(test);
            objc_setAssociatedObject(test, &nameKey, name, OBJC_ASSOCIATION_COPY);
            return hasChannel() ? report("case", nil, name) : isNamedIn(arguments + 1, name);
        }];
        markSuites(all);
        [XCTestObservationCenter.sharedTestObservationCenter addTestObserver:[ObjrtTestReporter new]];
        if (report("ready", nil, nil)) [all runTest];
        report("done", nil, nil);
        allowExit();
        exit(!hasChannel() && all.testRun.totalFailureCount);
    }
}
