// Invocations keep selectors comparable, and can call a block.
#import "objc/objc-check.h"
#include <objc/blocks.h>

@interface Doubler : NSObject
@end
@implementation Doubler
- (long)twice:(long)value { return _cmd == @selector(twice:) ? 2 * value : 0; }
@end

@interface Relay : NSObject
@end
@implementation Relay
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [Doubler instanceMethodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    CHECK(invocation.selector == @selector(twice:));
    [invocation invokeWithTarget:[Doubler new]];
    CHECK(invocation.selector == @selector(twice:));
}
@end

typedef struct { double x, y, z; } Vector;

static void calls_a_block(void) {
    double scale = 2;
    id block = ^(NSString *name, Vector vector, void (^done)(NSError *)) {
        done(nil);
        return (Vector){name.length, vector.y * scale, 0};
    };
    const char *types = _Block_signature((__bridge void *)block);
    NSMethodSignature *signature = [NSMethodSignature signatureWithObjCTypes:types];
    CHECK(signature.numberOfArguments == 4 && *[signature getArgumentTypeAtIndex:2] == '{');

    NSInvocation *invocation = [NSInvocation invocationWithMethodSignature:signature];
    NSString *name = @"four";
    Vector vector = {1, 2, 3};
    void (^done)(NSError *) = ^(UNUSED NSError *error) { note("done"); };
    [invocation setArgument:&name atIndex:1];
    [invocation setArgument:&vector atIndex:2];
    [invocation setArgument:&done atIndex:3];
    [invocation invokeWithTarget:block];
    [invocation getReturnValue:&vector];
    CHECK(vector.x == 4 && vector.y == 4);
    CHECK_NOTES("done");
}

static void retains_an_object_in_place_of_a_block(void) {
    NSMethodSignature *signature = [NSMethodSignature signatureWithObjCTypes:"v@:@?"];
    NSInvocation *invocation = [NSInvocation invocationWithMethodSignature:signature];
    __weak id weak;
    @autoreleasepool {
        id matcher = [Doubler new];
        weak = matcher;
        [invocation setArgument:&matcher atIndex:2];
        [invocation retainArguments];
    }
    void *kept;
    [invocation getArgument:&kept atIndex:2];
    CHECK(kept && kept == (__bridge void *)weak && invocation.argumentsRetained);
}

int main(void) {
    @autoreleasepool {
        CHECK_EQUAL([(Doubler *)[Relay new] twice:21], 42);
        calls_a_block();
        retains_an_object_in_place_of_a_block();
    }
}
