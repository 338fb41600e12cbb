// A proxy needs nothing but forwardingTargetForSelector:.
#import "objc/objc-check.h"

@interface Adder : NSObject
@end
@implementation Adder
- (double)add:(double)a to:(long)b { return _cmd == @selector(add:to:) ? a + b : 0; }
@end

@interface WeakProxy : NSProxy
@property(weak) id target;
@end
@implementation WeakProxy
- (id)forwardingTargetForSelector:(SEL)selector { return selector == @selector(add:to:) ? _target : nil; }
@end

int main(void) {
    @autoreleasepool {
        __attribute__((objc_precise_lifetime)) Adder *adder = [Adder new];
        WeakProxy *proxy = [WeakProxy alloc];
        proxy.target = adder;
        CHECK([(Adder *)proxy add:0.5 to:2] == 2.5);
    }
}
