// A hook's invocation is one of Base's: Foundation, categories and swizzles all work on it.
#include "counter.h"

typedef struct { char tag[3]; int numbers[4]; } Record;

@interface Counter (Calls)
- (int)add:(int)amount;
- (Record)scale:(long double)factor record:(Record)record;
@end
@implementation Counter (Calls)
- (int)add:(int)amount {
    return value += amount;
}
- (Record)scale:(long double)factor record:(Record)record {
    record.numbers[3] *= factor;
    return record;
}
@end

@interface NSInvocation (Amount)
- (int)amount;
@end
@implementation NSInvocation (Amount)
- (int)amount {
    int amount;
    [self getArgument:&amount atIndex:2];
    return amount;
}
@end

static int swizzled_sets, swizzled_invokes;
static void (*base_set)(id, SEL, void *, NSInteger), (*base_invoke)(id, SEL);

static void counted_set(id self, SEL sel, void *value, NSInteger index) {
    swizzled_sets++;
    base_set(self, sel, value, index);
}

static void counted_invoke(id self, SEL sel) {
    swizzled_invokes++;
    base_invoke(self, sel);
}

static void double_amount(aspect_info_t *info, void *context) {
    NSInvocation *call = aspect_getInvocation(info);
    NSMethodSignature *signature = [call methodSignature];
    EXPECT([call isKindOfClass:[NSInvocation class]] && [call target] == aspect_getInstance(info));
    EXPECT([signature isEqual:[Counter instanceMethodSignatureForSelector:@selector(add:)]]);
    EXPECT(objrt_invocationGetSignature(call) == signature);
    EXPECT([[call description] hasSuffix:@"selector: add: target: Counter>"]);
    int amount = 2 * [call amount], result;
    [call setArgument:&amount atIndex:2];
    aspect_getArgument(info, 2, &result);
    EXPECT(result == amount);
    [call invoke];
    [call getReturnValue:&result];
    result = -result;
    [call setReturnValue:&result];
}

static void changes_the_call(Counter *counter) {
    Method set = class_getInstanceMethod([NSInvocation class], @selector(setArgument:atIndex:));
    Method invoke = class_getInstanceMethod([NSInvocation class], @selector(invoke));
    base_set = (__typeof__(base_set))method_setImplementation(set, (IMP)counted_set);
    base_invoke = (__typeof__(base_invoke))method_setImplementation(invoke, (IMP)counted_invoke);
    aspect_token_t token =
        aspect_hookObject(counter, @selector(add:), AspectPositionInstead, double_amount, NULL, NULL, NULL);
    EXPECT([counter add:3] == -6 && counter->value == 6);
    EXPECT(swizzled_sets == 1 && swizzled_invokes == 1 && aspect_remove(token, NULL));
}

static NSInvocation *kept;
static int interceptions;

static void keep(aspect_info_t *info, void *context) {
    interceptions++;
    kept = [[aspect_getInvocation(info) retain] autorelease];
}

static NSInvocation *intercepted(Counter *counter, int amount) {
    counter->value = 0;
    EXPECT([counter add:amount] == 0 && counter->value == 0);
    return kept;
}

static void runs_later(Counter *counter) {
    aspect_token_t token =
        aspect_hookObject(counter, @selector(add:), AspectPositionInstead, keep, NULL, NULL, NULL);
    NSInvocation *call = intercepted(counter, 1);
    [NSTimer scheduledTimerWithTimeInterval:0 invocation:call repeats:NO];
    [call performSelector:@selector(invoke) withObject:nil afterDelay:0];
    [call performSelectorOnMainThread:@selector(invoke) withObject:nil waitUntilDone:NO];
    for (int turn = 0; turn < 1000 && counter->value < 3; turn++)
        [[NSRunLoop currentRunLoop] runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.01]];
    EXPECT(counter->value == 3);

    call = intercepted(counter, 20);
    NSInvocationOperation *operation = [[NSInvocationOperation alloc] initWithInvocation:call];
    NSOperationQueue *queue = [[NSOperationQueue new] autorelease];
    [queue addOperation:[operation autorelease]];
    [queue waitUntilAllOperationsAreFinished];
    int result;
    [[operation result] getValue:&result];
    EXPECT(result == 20 && [call argumentsRetained] && [call targetRetained]);

    NSUndoManager *undo = [[NSUndoManager new] autorelease];
    NSUInteger owners = [counter retainCount];
    call = intercepted(counter, 300);
    [undo prepareWithInvocationTarget:counter];
    [undo forwardInvocation:call];
    EXPECT([call argumentsRetained] && [counter retainCount] == owners);
    [undo undo];
    EXPECT(counter->value == 300 && interceptions == 3 && aspect_remove(token, NULL));
}

static void is_archived(void) {
    NSMutableString *text = [NSMutableString stringWithString:@"abc"];
    SEL append = @selector(appendString:);
    aspect_token_t token = aspect_hookObject(text, append, AspectPositionInstead, keep, NULL, NULL, NULL);
    [text appendString:@"def"];
    EXPECT(aspect_remove(token, NULL));
    NSInvocation *copy = [NSUnarchiver unarchiveObjectWithData:[NSArchiver archivedDataWithRootObject:kept]];
    [copy invoke];
    EXPECT([[copy target] isEqual:@"abcdef"] && [text isEqual:@"abc"]);
}

static void triple_factor(aspect_info_t *info, void *context) {
    NSInvocation *call = aspect_getInvocation(info);
    long double factor = 3;
    EXPECT([[call methodSignature] methodReturnLength] == sizeof(Record));
    [call setArgument:&factor atIndex:2];
    [call invoke];
}

// Base's own invocations and signatures crash on these.
static void has_any_types(Counter *counter) {
    SEL scale = @selector(scale:record:);
    EXPECT(aspect_hookObject(counter, scale, AspectPositionInstead, triple_factor, NULL, NULL, NULL));
    Record record = {"ab", {1, 2, 3, 4}};
    EXPECT([counter scale:1 record:record].numbers[3] == 12);
}

static void set_same_result(aspect_info_t *info, void *context) {
    id result;
    EXPECT(aspect_getReturnValue(info, &result) && aspect_setReturnValue(info, &result));
}

// Base raises an exception if a pool is retained.
static void gives_a_pool(void) {
    aspect_token_t token = aspect_hookClass([NSAutoreleasePool class], @selector(init), AspectPositionAfter,
                                            set_same_result, NULL, NULL, NULL);
    [[[NSAutoreleasePool alloc] init] release];
    EXPECT(aspect_remove(token, NULL));
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Counter *counter = [Counter new];
    changes_the_call(counter);
    runs_later(counter);
    is_archived();
    has_any_types(counter);
    gives_a_pool();
    [pool release];
    [counter release];
    return 0;
}
