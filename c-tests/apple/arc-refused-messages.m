// A receiver that gives no signature is sent doesNotRecognizeSelector:, and no invocation, although
// another class has a method of that name.
#import "objc/objc-check.h"

@interface Worker : NSObject
@end
@implementation Worker
- (void)work {}
@end

@interface Refuser : NSProxy
@property SEL refused;
@end
@implementation Refuser
- (NSMethodSignature *)methodSignatureForSelector:(UNUSED SEL)selector { return nil; }
- (void)forwardInvocation:(UNUSED NSInvocation *)invocation { CHECK(!"forwarded"); }
- (void)doesNotRecognizeSelector:(SEL)selector {
    _refused = selector;
    @throw self;
}
@end

int main(void) {
    @autoreleasepool {
        [[Worker new] work];
        Refuser *refuser = [Refuser alloc];
        @try {
            [(Worker *)refuser work];
        } @catch (Refuser *thrown) {
            CHECK(thrown == refuser);
        }
        CHECK(refuser.refused == @selector(work));
    }
}
