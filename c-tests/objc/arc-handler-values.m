// What an ARC handler makes and puts in a call lives as long as the call needs it, and no longer.
#import "objc-check.h"

static int alive;

@interface Item : NSObject
@end
@implementation Item
- (id)init { return alive++, self; }
- (void)dealloc { alive--; }
@end

typedef int (^Answer)(void);

@interface Shop : NSObject
@end
@implementation Shop
- (id)item { return nil; }
- (id)newItem { return [Item new]; }
- (Answer)answer { return nil; }
- (int)aliveWith:(Item *)item { return item ? alive : -1; }
- (void)visit:(__attribute__((noescape)) Answer)block { block(); }
- (void)take:(UNUSED id)object {}
@end

static NSInvocation *recorded;

@interface Agent : NSProxy
@end
@implementation Agent
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [Shop instanceMethodSignatureForSelector:selector];
}
- (void)forwardInvocation:(NSInvocation *)invocation {
    if ([invocation methodSignature].numberOfArguments > 2) {
        [invocation retainArguments];
        recorded = invocation;
        return;
    }
    Item *item = [Item new];
    [invocation setReturnValue:&item];
}
@end

// With no ARC on the caller's side, so that the counts are the runtime's alone.
static void *send(id receiver, SEL selector) {
    return ((void *(*)(id, SEL))objc_msgSend)(receiver, selector);
}

static Shop *hooked(SEL selector, AspectOptions options, id block) {
    Shop *shop = [Shop new];
    @autoreleasepool {
        CHECK([shop aspect_hookSelector:selector withOptions:options usingBlock:block error:NULL]);
    }
    return shop;
}

static void check_results(id giver, id maker) {
    @autoreleasepool {
        CHECK(send(giver, @selector(item)) && alive == 1);
    }
    @autoreleasepool {
        CHECK_EQUAL(alive, 0);
        void *owned = send(maker, @selector(newItem));
        CHECK(owned && alive == 1);
        (void)(__bridge_transfer id)owned;
        CHECK_EQUAL(alive, 0);
    }
}

static void results(void) {
    id replace = ^(id<AspectInfo> info) {
        Item *first = [Item new], *second = [Item new];
        [[info originalInvocation] setReturnValue:&first];
        aspect_setReturnValue((__bridge aspect_info_t *)info, &second);
    };
    check_results(hooked(@selector(item), AspectPositionAfter, replace),
                  hooked(@selector(newItem), AspectPositionInstead, replace));
    check_results([Agent alloc], [Agent alloc]);

    // The result's last owner is the hook, which ends with this call.
    Shop *once;
    {
        Item *item = [Item new];
        once = hooked(@selector(item), AspectPositionInstead | AspectOptionAutomaticRemoval,
                      ^(id<AspectInfo> info) {
                          [[info originalInvocation] setReturnValue:(void *)&item];
                      });
    }
    check_results(once, hooked(@selector(newItem), AspectPositionAfter, replace));

    // The references of the pool and of an invocation are not the caller's.
    for (int how = 1; how <= 3; how++) {
        Shop *maker = hooked(@selector(newItem), AspectPositionInstead, ^(id<AspectInfo> info) {
            Item *item = [Item new];
            if (how & 1) [[info originalInvocation] retainArguments];
            if (how & 2) objc_retainAutorelease(item);
            [[info originalInvocation] setReturnValue:&item];
        });
        void *owned;
        @autoreleasepool {
            owned = send(maker, @selector(newItem));
        }
        CHECK_EQUAL(alive, 1);
        (void)(__bridge_transfer id)owned;
        CHECK_EQUAL(alive, 0);
    }

    // A result that has another owner outlives that one, as a method's would.
    static Item *shared;
    Shop *shop = hooked(@selector(item), AspectPositionInstead, ^(id<AspectInfo> info) {
        [[info originalInvocation] setReturnValue:&shared];
    });
    @autoreleasepool {
        shared = [Item new];
        CHECK(send(shop, @selector(item)) == (__bridge void *)shared);
        shared = nil;
        CHECK_EQUAL(alive, 1);
    }
    @autoreleasepool {
        shop = hooked(@selector(answer), AspectPositionInstead, ^(id<AspectInfo> info) {
            Item *item = [Item new];
            Answer answer = ^{ return item ? alive : 0; };
            [[info originalInvocation] setReturnValue:&answer];
        });
        CHECK_EQUAL([shop answer](), 1);
    }
    CHECK_EQUAL(alive, 0);
}

static void arguments(void) {
    Shop *shop = hooked(@selector(aliveWith:), AspectPositionBefore, ^(id<AspectInfo> info) {
        Item *item = [Item new];
        [[info originalInvocation] setArgument:&item atIndex:2];
    });
    CHECK([shop aliveWith:nil] == 1 && alive == 0);
}

__attribute__((noinline)) static void pass_noescape(__attribute__((noescape)) Answer block, int how) {
    Shop *agent = (id)[Agent alloc];
    if (how == 0) [agent visit:block];
    else ((void (*)(id, SEL, void *))objc_msgSend)(agent, @selector(take:), (__bridge void *)block);
}

__attribute__((noinline)) static void record_from_deep(int how) {
    volatile char gap[4096];
    gap[0] = 0;
    pass_noescape(^{ return how; }, how + gap[0]);
}

// Lets go of the invocation while every bit is set where its block was.
__attribute__((noinline)) static void forget_recorded(void) {
    volatile unsigned char bytes[16384];
    for (size_t i = 0; i < sizeof bytes; i++) bytes[i] = 0xff;
    recorded = nil;
    for (size_t i = 0; i < sizeof bytes; i++) CHECK_EQUAL(bytes[i], 0xff);
}

int main(void) {
    results();
    arguments();
    for (int how = 0; how < 2; how++) {
        @autoreleasepool {
            record_from_deep(how);
        }
        forget_recorded();
    }
}
