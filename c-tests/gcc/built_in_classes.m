// Code for GCC's ABI can build on the built-in classes, with no Foundation.
#include "expect.h"
#import <objc/NSObject.h>
#include <objc/objc-arc.h>

static int loads, deaths, hooked_calls;

@protocol Counting
- (int)next;
@end

@interface Counter : NSObject <Counting> {
    int count;
}
@end

@implementation Counter
+ (void)load {
    loads++;
}
- (id)init {
    if ((self = [super init])) count = 10;
    return self;
}
- (int)next {
    return ++count;
}
- (void)dealloc {
    deaths++;
    [super dealloc];
}
@end

@interface Relay : NSProxy {
@public
    id target;
}
@end

@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [target methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation invokeWithTarget:target];
}
@end

@interface Overflow : NSException {
@public
    long excess;
}
@end
@implementation Overflow
@end

// A subclass's ivars come after all the state of a built-in class.
#define HAS_ROOM(name) (sizeof(name) >= class_getInstanceSize([name class]))

@interface NSObject (Naming)
- (const char *)kind;
@end
@implementation NSObject (Naming)
- (const char *)kind {
    return class_getName([self class]);
}
@end

static void count_call(aspect_info_t *info, void *context) {
    hooked_calls += aspect_getInstance(info) == context;
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Counter *counter = [[Counter new] autorelease];
    EXPECT(loads == 1 && [counter next] == 11 && [counter isKindOfClass:[NSObject class]]);
    EXPECT_TEXT([counter kind], "Counter");
    EXPECT(class_conformsToProtocol(object_getClass([Counter class]), @protocol(Counting)));

    Relay *relay = [[Relay alloc] autorelease];
    relay->target = counter;
    EXPECT(aspect_hookObject(counter, @selector(next), 0, count_call, counter, NULL, NULL));
    EXPECT([(id<Counting>)relay next] == 12 && hooked_calls == 1);

    NSString *text = [NSString stringWithUTF8String:"Counter"];
    EXPECT([@"Counter" isEqual:text] && [text isEqual:@"Counter"] && [@"Counter" length] == 7);
    @try {
        [[Overflow exceptionWithName:NSRangeException reason:@"too many" userInfo:nil] raise];
        EXPECT(0);
    } @catch (Overflow *overflow) {
        EXPECT(overflow->excess == 0);
        EXPECT_TEXT([[overflow reason] UTF8String], "too many");
    }

    EXPECT(HAS_ROOM(NSObject) && HAS_ROOM(NSProxy) && HAS_ROOM(NSString) && HAS_ROOM(NSError));
    EXPECT(HAS_ROOM(NSException) && HAS_ROOM(NSMethodSignature) && HAS_ROOM(NSInvocation));
    EXPECT(HAS_ROOM(NSAutoreleasePool));

    id weak;
    objc_initWeak(&weak, counter);
    [pool drain];
    EXPECT(deaths == 1 && !objc_loadWeakRetained(&weak));
    return 0;
}
