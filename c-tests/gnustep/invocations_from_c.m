// <objc/invocation.h> takes Base's signatures and invocations.
#include "counter.h"

#define REFUSED(call, reason) EXPECT(!(call) && strstr(objrt_lastError(), reason))

@interface Doubling : Counter
@end
@implementation Doubling
- (int)value {
    return 2 * value;
}
@end

static Counter *real;

@interface Relay : NSProxy
@end
@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel {
    return [real methodSignatureForSelector:sel];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    EXPECT(objrt_invocationGetTarget(invocation) == self);
    EXPECT(sel_isEqual(objrt_invocationGetSelector(invocation), @selector(setValue:)));
    int value;
    EXPECT(objrt_invocationGetArgument(invocation, 2, &value));
    value++;
    EXPECT(objrt_invocationSetArgument(invocation, 2, &value));
    EXPECT(objrt_invocationInvokeWithTarget(invocation, real) && [invocation target] == real);
}
@end

static int seven(id self, SEL sel) { return 7; }

static int result_of(NSInvocation *invocation) {
    int ours, bases;
    [invocation getReturnValue:&bases];
    EXPECT(objrt_invocationGetReturnValue(invocation, &ours) && ours == bases);
    return ours;
}

static void invokes(NSInvocation *invocation) {
    int result = -1;
    EXPECT([invocation isKindOfClass:[NSInvocation class]]);
    EXPECT([objrt_invocationGetSignature(invocation) isEqual:[invocation methodSignature]]);
    EXPECT(objrt_invocationGetReturnValue(invocation, &result) && result == 0);
    REFUSED(objrt_invocationGetArgument(invocation, 2, &result), "past the last");
    REFUSED(objrt_invocationSetReturnValue(invocation, NULL), "NULL");
    REFUSED(objrt_invocationInvoke(invocation), "no target");
    EXPECT(objrt_invocationSetTarget(invocation, real));
    REFUSED(objrt_invocationInvoke(invocation), "no selector");
    EXPECT(objrt_invocationSetSelector(invocation, @selector(value)));

    EXPECT(objrt_invocationInvoke(invocation) && result_of(invocation) == 10);
    EXPECT(objrt_invocationInvokeSuper(invocation, [Counter class]) && result_of(invocation) == 5);
    EXPECT(objrt_invocationInvokeWithLibffi(invocation) && result_of(invocation) == 10);
    EXPECT(objrt_invocationInvokeUsingIMP(invocation, (IMP)seven) && result_of(invocation) == 7);
    EXPECT(objrt_invocationInvokeWithRegisters(invocation) && result_of(invocation) == 10);
    EXPECT(objrt_invocationSetReturnValue(invocation, &result) && result_of(invocation) == 0);
    [invocation setSendsToSuper:YES];
    [invocation invoke];
    EXPECT(result_of(invocation) == 5);

    NSUInteger owners = [real retainCount];
    EXPECT(!objrt_invocationArgumentsRetained(invocation) && objrt_invocationRetainArguments(invocation));
    EXPECT(objrt_invocationArgumentsRetained(invocation) && [real retainCount] == owners + 1);
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    real = [Doubling new];
    [(Counter *)[[Relay alloc] autorelease] setValue:4];
    EXPECT(real->value == 5);

    NSMethodSignature *signature = [real methodSignatureForSelector:@selector(value)];
    EXPECT(objrt_signatureGetArgumentCount(signature) == 2 && objrt_signatureGetFrameLength(signature) == 16);
    EXPECT(!strcmp(objrt_signatureGetArgumentType(signature, 1), ":"));
    EXPECT(!strcmp(objrt_signatureGetReturnType(signature), "i"));
    EXPECT(objrt_signatureGetReturnLength(signature) == sizeof(int));
    invokes([NSInvocation invocationWithMethodSignature:signature]);
    invokes([objrt_invocationCreate(signature) autorelease]);
    REFUSED(objrt_invocationCreate(real), "not a method signature");
    REFUSED(objrt_invocationInvoke(signature), "not an invocation");

    id named = [NSInvocation invocationWithMethodSignature:[NSMethodSignature signatureWithObjCTypes:"v@:*"]];
    const char *text = "text";
    EXPECT(objrt_invocationSetArgument(named, 2, &text) && objrt_invocationRetainArguments(named));
    // Beside code from objrt-cc, Base makes none of its own.
    if (object_getClass(named) == [named class])
        REFUSED(objrt_invocationSetArgument(named, 2, &text), "C string");
    else
        EXPECT(objrt_invocationSetArgument(named, 2, &text));

    [pool release];
    [real release];
    EXPECT(deaths == 1);
    return 0;
}
