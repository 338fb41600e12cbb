// An exception passes through forwarding and NSInvocation, which go on working.
#include "tracked.h"

typedef struct {
    long words[40];
} Huge;

static BOOL is_failing;

@interface Worker : Tracked
@end
@implementation Worker
- (id)echo:(id)object {
    if (is_failing) fail();
    return object;
}
// Too big for registers, so an invocation of it goes through libffi.
- (Huge)increment:(Huge)value {
    if (is_failing) fail();
    value.words[39]++;
    return value;
}
@end

@interface Relay : Tracked
@property(nonatomic, assign) Worker *worker;
@property(nonatomic) BOOL isDirect;
@property(nonatomic) SEL failingStage;
@end
@implementation Relay
- (id)forwardingTargetForSelector:(UNUSED SEL)selector {
    if (sel_isEqual(_cmd, _failingStage)) fail();
    return _isDirect ? _worker : nil;
}
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    if (sel_isEqual(_cmd, _failingStage)) fail();
    return [_worker methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation retainArguments];
    if (sel_isEqual(_cmd, _failingStage)) fail();
    [invocation invokeWithTarget:_worker];
}
@end

static void check_fails(id receiver) {
    Huge value = {{0}};
    CHECK_THROWS(Problem, [receiver echo:[Tracked make]]);
    CHECK_THROWS(Problem, [receiver increment:value]);
}

static void check_works(id receiver) {
    id object = [Tracked make];
    Huge value = {{0}};
    CHECK([receiver echo:object] == object);
    CHECK_EQUAL([receiver increment:value].words[39], 1);
}

static void through_forwarding(void) {
    __attribute__((objc_precise_lifetime)) Worker *worker = [Worker make];
    Relay *relay = [Relay make];
    relay.worker = worker;
    SEL stages[] = {@selector(forwardingTargetForSelector:), @selector(methodSignatureForSelector:),
                    @selector(forwardInvocation:)};
    for (int stage = 0; stage < 3; stage++) {
        relay.failingStage = stages[stage];
        check_fails(relay);
        relay.failingStage = NULL;
        check_works(relay);
    }
    for (int is_direct = 0; is_direct < 2; is_direct++) {
        relay.isDirect = is_direct;
        is_failing = YES;
        check_fails(relay);
        is_failing = NO;
        check_works(relay);
    }
}

static void invoke_twice(SEL selector, void *argument, void *result) {
    NSMethodSignature *signature = [Worker instanceMethodSignatureForSelector:selector];
    NSInvocation *call = [NSInvocation invocationWithMethodSignature:signature];
    [call retainArguments];
    call.target = [Worker make];
    call.selector = selector;
    [call setArgument:argument atIndex:2];
    is_failing = YES;
    CHECK_THROWS(Problem, [call invoke]);
    is_failing = NO;
    [call invoke];
    [call getReturnValue:result];
}

static void through_invocations(void) {
    id object = [Tracked make];
    void *echoed = NULL;
    invoke_twice(@selector(echo:), &object, &echoed);
    CHECK(echoed == (__bridge void *)object);
    Huge value = {{5}}, incremented;
    invoke_twice(@selector(increment:), &value, &incremented);
    CHECK(incremented.words[0] == 5 && incremented.words[39] == 1);
}

int main(void) {
    RUN(through_forwarding);
    RUN(through_invocations);
}
