// Base's invocations, and so its proxies, run hooks as a send does.
#include "counter.h"

@interface Relay : NSProxy {
  @public
    id target;
}
@end
@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel {
    return [target methodSignatureForSelector:sel];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation invokeWithTarget:target];
}
@end

static void add(aspect_info_t *info, void *amount) {
    int value;
    aspect_getArgument(info, 2, &value);
    value += (intptr_t)amount;
    aspect_setArgument(info, 2, &value);
}

static void retain_arguments(aspect_info_t *info, void *context) {
    objrt_invocationRetainArguments(aspect_getInvocation(info));
}

static void (*base_invoke)(id, SEL, id);
static void swizzled_invoke(id self, SEL sel, id target) { base_invoke(self, sel, target); }

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Counter *counter = [Counter new];
    Relay *relay = [[Relay alloc] autorelease];
    relay->target = counter;
    SEL set = @selector(setValue:);
    Method method = class_getInstanceMethod([Counter class], set);
    IMP plain = method_getImplementation(method);

    EXPECT(aspect_hookClass([Counter class], set, AspectPositionBefore, add, (void *)10, NULL, NULL));
    [(Counter *)relay setValue:1];
    EXPECT(counter->value == 11);
    EXPECT(aspect_hookObject(counter, set, AspectPositionBefore, add, (void *)100, NULL, NULL));
    [(Counter *)relay setValue:2];
    EXPECT(counter->value == 112);
    EXPECT(method_getImplementation(method) == plain);

    Method invoke = class_getInstanceMethod(objc_getClass("GSFFIInvocation"), @selector(invokeWithTarget:));
    base_invoke = (__typeof__(base_invoke))method_setImplementation(invoke, (IMP)swizzled_invoke);
    [(Counter *)relay setValue:3];
    EXPECT(counter->value == 113);

    [pool release];

    // The pool must not be left with a release for the freed object, which would be a zombie here.
    setenv("CRASH_ON_ZOMBIE", "YES", 1);
    NSZombieEnabled = YES;
    pool = [NSAutoreleasePool new];
    EXPECT(aspect_hookObject(counter, @selector(dealloc), AspectPositionBefore, retain_arguments, NULL, NULL, NULL));
    [counter release];
    [pool release];
    EXPECT(deaths == 1);
    return 0;
}
