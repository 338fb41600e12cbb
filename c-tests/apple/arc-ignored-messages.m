// A forwarded message that is given no result returns zero, as a mock that ignores it expects.
#import "objc/objc-check.h"

typedef struct { long a, b, c, d, e, f, g, h, last; } Large;

@interface Source : NSObject
@end
@implementation Source
- (id)object { return self; }
- (long)integer { return -1; }
- (double)real { return 1.5; }
- (Large)large { return (Large){.last = -1}; }
@end

@interface Switch : NSProxy
@property Source *source;
@end
@implementation Switch
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [Source instanceMethodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    if (_source) [invocation invokeWithTarget:_source];
}
@end

int main(void) {
    @autoreleasepool {
        Switch *proxy = [Switch alloc];
        Source *source = (Source *)proxy;
        // The first round leaves results on the stack for the second to find.
        for (int on = 1; on >= 0; on--) {
            proxy.source = on ? [Source new] : nil;
            CHECK([source integer] == -on);
            CHECK([source real] == 1.5 * on);
            CHECK([source large].last == -on);
            CHECK([source object] == proxy.source);
        }
    }
}
