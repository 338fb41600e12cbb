// Runs tests, and writes down what an observer hears of them, to be compared with a text.
#import <XCTest/XCTestHosting.h>

#include "check.h"

static NSMutableArray<NSString *> *transcript;
static XCTIssue *lastIssue;

static void note(NSString *line) {
    @synchronized(transcript) {
        [transcript addObject:line];
    }
}

// What has been noted since the last call.
static const char *heard(void) {
    @synchronized(transcript) {
        NSString *text = [transcript componentsJoinedByString:@"|"];
        [transcript removeAllObjects];
        return [text cStringUsingEncoding:NSUTF8StringEncoding];
    }
}

@interface Listener : NSObject <XCTestObservation>
@end

@implementation Listener
- (void)testCase:(__unused XCTestCase *)test didRecordIssue:(XCTIssue *)issue {
    lastIssue = [issue copy];
    note(issue.compactDescription);
}
- (void)testSuite:(__unused XCTestSuite *)suite didRecordIssue:(XCTIssue *)issue {
    note([@"suite: " stringByAppendingString:issue.compactDescription]);
}
- (void)testCase:(__unused XCTestCase *)test didRecordExpectedFailure:(XCTExpectedFailure *)failure {
    NSString *text = failure.issue.compactDescription;
    note([NSString stringWithFormat:@"known %@: %@", failure.failureReason, text]);
}
@end

@interface BlockCase : XCTestCase
@property (copy) void (^body)(XCTestCase *test);
@end

@implementation BlockCase
- (void)runBody {
    self.body(self);
    note(@"end");
}
@end

static void listen_to_tests(void) {
    transcript = [NSMutableArray new];
    [XCTestObservationCenter.sharedTestObservationCenter addTestObserver:[Listener new]];
}

// Runs a block as a test. "end" is noted if the block returns.
static inline XCTestRun *run_test(void (^body)(XCTestCase *test)) {
    BlockCase *test = [BlockCase testCaseWithSelector:@selector(runBody)];
    test.body = body;
    [test runTest];
    return test.testRun;
}

#define RUN(...) run_test(^(__unused XCTestCase *test) { __VA_ARGS__; })
#define HEARD(text) CHECK_TEXT(heard(), text)

// The last issue is on this line of this file, or so many lines before it.
#define CHECK_PLACE(lines_back)                                                                         \
    do {                                                                                                \
        XCTSourceCodeLocation *place = lastIssue.sourceCodeContext.location;                            \
        CHECK_EQUAL(place.lineNumber, __LINE__ - lines_back);                                           \
        CHECK_TEXT(place.fileURL.lastPathComponent.UTF8String, @__FILE__.lastPathComponent.UTF8String); \
    } while (0)
