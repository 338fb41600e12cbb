// Each call that expects a failure opens a scope in the current run. An issue goes to the innermost
// scope that takes it.

#import "Issues.h"
#import "Places.h"
#import "Running.h"
#import "Steps.h"

@implementation XCTExpectedFailureOptions

- (instancetype)init {
    if (!(self = [super init])) return nil;
    _issueMatcher = ^BOOL(__unused XCTIssue *issue) { return YES; };
    _enabled = _strict = YES;
    return self;
}

+ (XCTExpectedFailureOptions *)nonStrictOptions {
    XCTExpectedFailureOptions *options = [self new];
    options.strict = NO;
    return options;
}

- (id)copyWithZone:(__unused NSZone *)zone {
    XCTExpectedFailureOptions *copy = [self.class new];
    copy.issueMatcher = self.issueMatcher;
    copy.enabled = self.enabled;
    copy.strict = self.strict;
    return copy;
}

@end

@interface XCTExpectedFailure ()
@property (copy) NSString *failureReason;
@property XCTIssue *issue;
@end

@implementation XCTExpectedFailure
@end

@interface ObjrtExpectedFailureScope : NSObject
@property (copy) NSString *reason;
@property (copy) XCTExpectedFailureOptions *options;
/// Nil for any thread.
@property NSThread *thread;
@property NSArray<NSNumber *> *origin;
@property BOOL matched;
@end

@implementation ObjrtExpectedFailureScope

- (BOOL)takes:(XCTIssue *)issue {
    if (!_options.enabled || (_thread && _thread != NSThread.currentThread)) return NO;
    return !_options.issueMatcher || _options.issueMatcher(issue);
}

@end

@implementation XCTestRun (ObjrtExpectedFailures)

- (ObjrtExpectedFailureScope *)objrt_openScope:(NSString *)reason
                                       options:(XCTExpectedFailureOptions *)options
                                        thread:(NSThread *)thread {
    ObjrtExpectedFailureScope *scope = [ObjrtExpectedFailureScope new];
    scope.reason = reason;
    scope.options = options ?: [XCTExpectedFailureOptions new];
    scope.thread = thread;
    scope.origin = objrt_xct_callStack();
    @synchronized(self.objrt_scopes) {
        [self.objrt_scopes addObject:scope];
    }
    return scope;
}

- (NSArray *)objrt_scopesFromInnermost {
    @synchronized(self.objrt_scopes) {
        return self.objrt_scopes.reverseObjectEnumerator.allObjects;
    }
}

- (XCTExpectedFailure *)objrt_match:(XCTIssue *)issue {
    if (issue.type == XCTIssueTypeUnmatchedExpectedFailure) return nil;
    for (ObjrtExpectedFailureScope *scope in [self objrt_scopesFromInnermost]) {
        if (![scope takes:issue]) continue;
        scope.matched = YES;
        XCTExpectedFailure *failure = [XCTExpectedFailure new];
        failure.failureReason = scope.reason;
        failure.issue = issue;
        return failure;
    }
    return nil;
}

- (void)objrt_closeScope:(ObjrtExpectedFailureScope *)scope {
    @synchronized(self.objrt_scopes) {
        [self.objrt_scopes removeObjectIdenticalTo:scope];
    }
    if (scope.matched || !scope.options.enabled || !scope.options.strict || self.hasBeenSkipped) return;
    NSString *reason = scope.reason ? [NSString stringWithFormat:@" '%@'", scope.reason] : @"";
    NSString *description = [NSString stringWithFormat:@"Expected failure%@ but none recorded", reason];
    [self.test objrt_record:[XCTIssue objrt_issueOfType:XCTIssueTypeUnmatchedExpectedFailure
                                            description:description
                                              callStack:scope.origin]];
}

- (void)objrt_closeScopes {
    for (ObjrtExpectedFailureScope *scope in [self objrt_scopesFromInnermost]) [self objrt_closeScope:scope];
}

@end

void XCTExpectFailureWithOptions(NSString *reason, XCTExpectedFailureOptions *options) {
    NSThread *thread = objrt_xct_step() ? nil : NSThread.currentThread;
    [objrt_xct_testFor(reason).testRun objrt_openScope:reason options:options thread:thread];
}

void XCTExpectFailureWithOptionsInBlock(NSString *reason, XCTExpectedFailureOptions *options,
                                        void (NS_NOESCAPE ^block)(void)) {
    XCTest *test = objrt_xct_testFor(reason);
    XCTestRun *run = test.testRun;
    ObjrtExpectedFailureScope *scope =
        [run objrt_openScope:reason options:options thread:NSThread.currentThread];
    // An exception is recorded while the scope is open, and then ends the step as any other does.
    BOOL ended = YES;
    if (objrt_xct_step()) ended = [test objrt_attempt:block];
    else block();
    [run objrt_closeScope:scope];
    if (!ended) [test objrt_interrupt];
}

void XCTExpectFailure(NSString *reason) {
    XCTExpectFailureWithOptions(reason, [XCTExpectedFailureOptions new]);
}

void XCTExpectFailureInBlock(NSString *reason, void (NS_NOESCAPE ^block)(void)) {
    XCTExpectFailureWithOptionsInBlock(reason, [XCTExpectedFailureOptions new], block);
}
