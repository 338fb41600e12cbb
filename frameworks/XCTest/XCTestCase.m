// The life of one test: set-up, its method and tear-down, and the way that its issues take.

#import <objc/message.h>

#import "Discovery.h"
#import "Issues.h"
#import "Running.h"
#import "Steps.h"

// The issue that one of the two recording methods is handing to the other on this thread. Each passes
// through both, so that an override of either sees it once.
static _Thread_local struct Relay {
    __unsafe_unretained XCTestCase *test;
    __unsafe_unretained XCTIssue *issue;
} relay;

@implementation XCTestCase {
    NSMutableArray<void (^)(void)> *_teardownBlocks;
}

+ (instancetype)testCaseWithInvocation:(NSInvocation *)invocation {
    return [[self alloc] initWithInvocation:invocation];
}

+ (instancetype)testCaseWithSelector:(SEL)selector {
    return objrt_xct_invocation(self, selector) ? [[self alloc] initWithSelector:selector] : nil;
}

- (instancetype)initWithInvocation:(NSInvocation *)invocation {
    if (!(self = [super init])) return nil;
    _continueAfterFailure = YES;
    _teardownBlocks = [NSMutableArray array];
    _objrt_expectations = [NSMutableArray array];
    if (invocation) self.invocation = invocation;
    return self;
}

- (instancetype)initWithSelector:(SEL)selector {
    return [self initWithInvocation:objrt_xct_invocation(self.class, selector)];
}

- (instancetype)init {
    return [self initWithInvocation:nil];
}

+ (NSArray *)testInvocations { return objrt_xct_testInvocations(self); }
+ (XCTestSuite *)defaultTestSuite { return [XCTestSuite testSuiteForTestCaseClass:self]; }
- (NSUInteger)testCaseCount { return 1; }
- (Class)testRunClass { return XCTestCaseRun.class; }

- (NSString *)name {
    NSString *method = NSStringFromSelector(self.invocation.selector);
    return [NSString stringWithFormat:@"-[%@ %@]", self.class, method];
}

#pragma mark Running

+ (void)setUp {
}

+ (void)tearDown {
}

- (void)performTest:(XCTestRun *)run {
    [self objrt_perform:run body:^{ [self invokeTest]; }];
}

- (void)setUpWithCompletionHandler:(void (^)(NSError *))completion {
    completion(nil);
}

- (void)tearDownWithCompletionHandler:(void (^)(NSError *))completion {
    completion(nil);
}

- (void)invokeTest {
    BOOL ended = [self objrt_attemptAsynchronously:^(id done) { [self setUpWithCompletionHandler:done]; }] &&
                 [self objrt_attemptWithError:^(NSError **error) { return [self setUpWithError:error]; }] &&
                 [self objrt_attempt:^{ [self setUp]; }] &&
                 [self objrt_attempt:^{ [self objrt_invokeMethod]; }];
    [self objrt_runTeardownBlocks];
    [self objrt_attempt:^{ [self tearDown]; }];
    [self objrt_attemptWithError:^(NSError **error) { return [self tearDownWithError:error]; }];
    [self objrt_attemptAsynchronously:^(id done) { [self tearDownWithCompletionHandler:done]; }];
    // Tear-down may have added more.
    [self objrt_runTeardownBlocks];
    [self objrt_attempt:^{ [self objrt_dropExpectations:ended]; }];
}

- (void)objrt_invokeMethod {
    NSInvocation *invocation = self.invocation;
    if (!invocation) [NSException raise:NSInternalInconsistencyException format:@"The test has no method."];
    // Specta's methods claim a result that they do not return, which an invocation might retain.
    const char *result = invocation.methodSignature.methodReturnType;
    if (invocation.methodSignature.numberOfArguments == 2 && strchr("v@", *result))
        ((void (*)(id, SEL))(void *)objc_msgSend)(self, invocation.selector);
    else
        [invocation invokeWithTarget:self];
}

- (void)addTeardownBlock:(void (^)(void))block {
    @synchronized(_teardownBlocks) {
        [_teardownBlocks addObject:[block copy]];
    }
}

- (void)addAsyncTeardownBlock:(void (^)(void (^)(NSError *)))block {
    __weak XCTestCase *test = self;
    [self addTeardownBlock:^{ [test objrt_attemptAsynchronously:block]; }];
}

- (void)objrt_runTeardownBlocks {
    for (;;) {
        void (^block)(void);
        @synchronized(_teardownBlocks) {
            if (!(block = _teardownBlocks.lastObject)) return;
            [_teardownBlocks removeLastObject];
        }
        [self objrt_attempt:block];
    }
}

#pragma mark Issues

- (void)objrt_relay:(XCTIssue *)issue by:(void (^)(void))send {
    struct Relay outer = relay;
    relay = (struct Relay){self, issue};
    @try {
        send();
    } @finally {
        relay = outer;
    }
}

- (void)objrt_record:(XCTIssue *)issue {
    [self recordIssue:issue];
}

- (void)recordIssue:(XCTIssue *)issue {
    if (relay.test == self) return [self objrt_commit:issue];
    XCTSourceCodeLocation *location = issue.sourceCodeContext.location;
    [self objrt_relay:issue by:^{
        [self recordFailureWithDescription:issue.compactDescription
                                    inFile:location.objrt_filePath ?: @""
                                    atLine:location.lineNumber
                                  expected:issue.objrt_isExpected];
    }];
}

- (void)recordFailureWithDescription:(NSString *)description
                              inFile:(NSString *)file
                              atLine:(NSUInteger)line
                            expected:(BOOL)expected {
    XCTIssue *issue = [XCTIssue objrt_issueWithDescription:description file:file line:line expected:expected];
    if (relay.test != self) return [self objrt_relay:issue by:^{ [self recordIssue:issue]; }];

    // The relayed issue has more in it, and serves unless an override has changed something.
    BOOL unchanged = [issue.description isEqual:relay.issue.description] &&
                     issue.objrt_isExpected == relay.issue.objrt_isExpected;
    [self objrt_commit:unchanged ? relay.issue : issue];
}

// Private at Apple. Specta reports what an example throws with it.
- (void)_recordUnexpectedFailureWithDescription:(NSString *)description exception:(NSException *)exception {
    XCTMutableIssue *issue = [XCTMutableIssue objrt_issueWithException:exception];
    if (description) issue.compactDescription = description;
    [self recordIssue:issue];
}

- (void)objrt_commit:(XCTIssue *)issue {
    XCTestRun *run = self.testRun;
    if (!run.startDate || run.stopDate) {
        XCTMutableIssue *stray = [issue mutableCopy];
        stray.compactDescription = [NSString
            stringWithFormat:@"%@ (from %@, which is not running)", issue.compactDescription, self.name];
        return [objrt_xct_testFor(stray) objrt_record:stray];
    }
    [run recordIssue:[issue copy]];
    if (!self.continueAfterFailure) [self objrt_interrupt];
}

@end
