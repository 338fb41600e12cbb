// Every way into forwarding ends in Base's NSInvocation, or in its exception.
#include "counter.h"

@interface Relay : NSProxy
@end
@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel {
    return [@"abcdef" methodSignatureForSelector:sel];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    EXPECT([invocation isKindOfClass:[NSInvocation class]]);
    [invocation invokeWithTarget:@"abcdef"];
}
@end

@interface Counter (Missing)
- (NSRect)outline;
@end

@interface Framed : Counter
@end
@implementation Framed
- (NSMethodSignature *)methodSignatureForSelector:(SEL)sel {
    return [NSMethodSignature signatureWithObjCTypes:"{R={P=dd}{S=dd}}@:"];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    NSRect frame = NSMakeRect(1, 2, 3, 4);
    [invocation setReturnValue:&frame];
}
@end

typedef NSUInteger (*Length)(id, SEL);
typedef NSRect (*Frame)(id, SEL);

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    id relay = [Relay alloc];
    SEL length = @selector(length), frame = @selector(outline);
    EXPECT([(NSString *)relay length] == 6);
    EXPECT(((Length)objc_msgSend)(relay, length) == 6);
    EXPECT(((Length)_objc_msgForward)(relay, length) == 6);
    EXPECT(((Length)class_getMethodImplementation(object_getClass(relay), length))(relay, length));

    Framed *framed = [[Framed new] autorelease];
    EXPECT([framed outline].size.height == 4);
    EXPECT(((Frame)objc_msgSend_stret)(framed, frame).size.height == 4);
    Frame kept = (Frame)[Framed instanceMethodForSelector:frame];
    EXPECT(kept == (Frame)_objc_msgForward_stret && kept(framed, frame).origin.y == 2);

    NSString *name = nil;
    @try {
        ((Length)objc_msgSend)([[Counter new] autorelease], sel_registerName("unheardOf"));
    } @catch (NSException *exception) {
        name = [exception name];
    }
    EXPECT([name isEqual:NSInvalidArgumentException]);
    [relay release];
    [pool release];
    return 0;
}
