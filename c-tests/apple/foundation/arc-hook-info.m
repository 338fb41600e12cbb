// Code written for Aspects uses a hook's arguments as an array, and keeps its invocation.
#import "objc/objc-check.h"
#import <objc/NSObject+Aspects.h>
#include <objc/invocation.h>

@interface Loader : NSObject
@end
@implementation Loader
- (void)load:(NSString *)name then:(void (^)(NSString *))done { done(name); }
@end

static NSInvocation *kept;

@interface Keeper : NSProxy
@end
@implementation Keeper
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [Loader instanceMethodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    CHECK(objrt_invocationSetTarget(invocation, [Loader class]) && objrt_invocationRetainArguments(invocation));
    kept = invocation;
}
@end

__attribute__((noinline)) static void load(id loader, const char *word) {
    @autoreleasepool {
        [loader load:[@"file" mutableCopy] then:^(NSString *name) { note(word), note(name.UTF8String); }];
    }
}

int main(void) {
    @autoreleasepool {
        Loader *loader = [Loader new];
        [loader aspect_hookSelector:@selector(load:then:)
                        withOptions:AspectPositionInstead
                         usingBlock:^(id<AspectInfo> info) {
                             CHECK(info.arguments.count == 2 && [info.arguments.firstObject isEqual:@"file"]);
                             [kept = info.originalInvocation retainArguments];
                         }
                              error:NULL];
        for (id receiver in @[ loader, [Keeper alloc] ]) {
            load(receiver, "loaded");
            load(nil, "overwritten");
            CHECK_NOTES("");
            [kept invokeWithTarget:[Loader new]];
            CHECK_NOTES("loaded file");
        }
    }
}
