// Runs the steps of a test, and cuts them short.

#import "Steps.h"

#import <dlfcn.h>

#import "Issues.h"
#import "Places.h"
#import "Running.h"

static _Thread_local void *stepCaller;

void *objrt_xct_step(void) {
    return stepCaller;
}

static BOOL passesThroughDispatch(NSArray<NSNumber *> *callStack) {
    Dl_info info;
    for (NSNumber *frame in callStack)
        if (dladdr((void *)frame.unsignedLongValue, &info) && strstr(info.dli_fname, "/libdispatch.so"))
            return YES;
    return NO;
}

BOOL objrt_xct_canUnwind(void) {
    if (!stepCaller || NSRunLoop.currentRunLoop.currentMode) return NO;
    return !passesThroughDispatch(objrt_xct_callStack());
}

@implementation ObjrtTestInterruption
@end

@implementation XCTest (ObjrtSteps)

- (void)objrt_interrupt {
    self.testRun.objrt_interrupted = YES;
    if (objrt_xct_canUnwind())
        @throw [[ObjrtTestInterruption alloc] initWithName:@"XCTestInterruption"
                                                    reason:@"The test ends here, by a skip or a failure."
                                                  userInfo:nil];
}

- (BOOL)objrt_attempt:(void (NS_NOESCAPE ^)(void))step {
    void *outer = stepCaller;
    stepCaller = __builtin_return_address(0);
    BOOL ended = NO;
    XCTIssue *issue;
    @try {
        step();
        ended = !self.testRun.objrt_interrupted;
    } @catch (ObjrtTestInterruption *interruption) {
    } @catch (id thrown) {
        issue = [XCTIssue objrt_issueWithException:thrown];
    } @catch (...) {
        issue = [XCTIssue objrt_issueWithException:nil];
    }
    // The step is over, so recording must not try to unwind it.
    stepCaller = NULL;
    if (issue) [self objrt_record:issue];
    // The queue that it left is locked for good, and later tests would fail for that. Apple aborts too.
    if (passesThroughDispatch([issue.sourceCodeContext.callStack valueForKey:@"address"])) {
        fputs("XCTest: cannot go on after an exception from a block on a dispatch queue\n", stderr);
        abort();
    }
    stepCaller = outer;
    self.testRun.objrt_interrupted = NO;
    return ended;
}

- (BOOL)objrt_attemptWithError:(BOOL (^)(NSError **))step {
    __block BOOL succeeded = NO;
    return [self objrt_attempt:^{
        NSError *error;
        succeeded = step(&error);
        if (!succeeded) [self objrt_record:[XCTIssue objrt_issueWithError:error]];
    }] && succeeded;
}

- (BOOL)objrt_attemptAsynchronously:(void (^)(void (^)(NSError *)))step {
    return [self objrt_attemptWithError:^BOOL(NSError **error) {
        XCTestExpectation *completed = [XCTestExpectation new];
        __block NSError *result;
        step(^(NSError *given) {
            result = given;
            [completed fulfill];
        });
        [XCTWaiter waitForExpectations:@[ completed ]];
        *error = result;
        return !result;
    }];
}

@end
