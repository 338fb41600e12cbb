// A proxy that gives one signature for every message and ignores them all.
#import "objc-check.h"

typedef struct { long a, b, c, d; } Large;

@protocol Anything
- (Large)large:(long)number with:(id)object;
- (long double)wide;
- (long)number;
@end

static const char *stock;

@interface Nothing : NSProxy
@end
@implementation Nothing
- (NSMethodSignature *)methodSignatureForSelector:(UNUSED SEL)selector {
    return [NSMethodSignature signatureWithObjCTypes:stock];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    [invocation retainArguments];
    CHECK([invocation target] == self);
    note(sel_getName([invocation selector]));
}
@end

int main(void) {
    id<Anything> nothing = (id)[Nothing alloc];
    const char *signatures[] = {"v@:", "@@:", "@^v^c"};
    for (int i = 0; i < 3; i++) {
        @autoreleasepool {
            stock = signatures[i];
            [nothing large:1 with:nil];
            CHECK([nothing wide] == 0 && [nothing number] == 0);
            CHECK_NOTES("large:with: wide number");
        }
    }
}
