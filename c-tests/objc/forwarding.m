// Compiled sends are forwarded, whatever they return: by a proxy, and from a super send.
#import "objc-check.h"

typedef struct { long a, b, c, d; } Large;

@interface Real : NSObject
@end
@implementation Real
- (Large)large:(long)n { return (Large){n, 0, 0, -n}; }
- (long double)half:(long double)n { return n / 2; }
@end

static Real *real;

@interface Stand : NSProxy
@end
@implementation Stand
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [real methodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    note(sel_getName(invocation.selector));
    [invocation invokeWithTarget:real];
}
@end

@interface Stand (Missing)
- (Large)large:(long)n;
- (long double)half:(long double)n;
@end

@interface Caller : Stand
@end
@implementation Caller
- (long double)half:(long double)n { return [super half:n] + 1; }
- (Large)otherName { return [super large:6]; }
@end

int main(void) {
    @autoreleasepool {
        real = [Real new];
        Caller *caller = [Caller alloc];
        CHECK_EQUAL([caller large:5].d, -5);
        CHECK([caller half:5] == 3.5L);
        CHECK_EQUAL([caller otherName].d, -6);
        CHECK([caller isProxy] && [caller isKindOfClass:Real.class]);
        CHECK_NOTES("large: half: large: isKindOfClass:");
        RELEASE(caller);
    }
}
