// A forwarded message's result is treated as ARC treats a returned value, whoever made it.
#import "objc/objc-check.h"

static int items, agents;

@interface Item : NSObject
@end
@implementation Item
+ (id)alloc { return items++, [super alloc]; }
- (void)dealloc { items--; }
- (id)anyItem { return [Item new]; }
- (id)newItem { return [Item new]; }
- (id)alias_newItem __attribute__((ns_returns_retained)) { return [Item new]; }
- (id)initItem __attribute__((objc_method_family(none))) { return [Item new]; }
- (id)initWithCount:(int)count { return count ? self : nil; }
@end

@interface Item (Missing)
- (void)initViews:(int)count;
@end

static void (^handle)(NSInvocation *);

@interface Agent : NSProxy
@end
@implementation Agent
+ (id)alloc { return agents++, [super alloc]; }
- (void)dealloc { agents--; }
- (NSMethodSignature *)methodSignatureForSelector:(SEL)selector {
    return [Item instanceMethodSignatureForSelector:selector] ?: [NSMethodSignature signatureWithObjCTypes:"@@:"];
}
- (void)forwardInvocation:(NSInvocation *)invocation { handle(invocation); }
@end

static void set_new_item(NSInvocation *invocation) {
    Item *item = [Item new];
    [invocation setReturnValue:&item];
}

// The result outlives every pool, and then nothing is left.
static void gives(int expected_items, int expected_agents, id (^send)(id agent)) {
    __attribute__((objc_precise_lifetime)) UNUSED id result;
    @autoreleasepool {
        result = send([Agent alloc]);
    }
    CHECK_EQUAL(items, expected_items);
    CHECK_EQUAL(agents, expected_agents);
    result = nil;
    CHECK(items == 0 && agents == 0);
}

static void in_each_family(void) {
    gives(1, 0, ^(id agent) { return [agent anyItem]; });
    gives(1, 0, ^(id agent) { return [agent newItem]; });
    gives(1, 0, ^(id agent) { return [agent initWithCount:1]; });
}

static void results_that_are_set(void) {
    handle = ^(NSInvocation *invocation) { set_new_item(invocation), set_new_item(invocation); };
    in_each_family();
    handle = ^(NSInvocation *invocation) { [invocation retainArguments], set_new_item(invocation); };
    in_each_family();
    handle = ^(NSInvocation *invocation) {
        id target = invocation.target;
        [invocation setReturnValue:&target];
    };
    gives(0, 1, ^(id agent) { return [agent initWithCount:1]; });
    gives(0, 1, ^(id agent) { return [agent newItem]; });

    __block Item *cached = [Item new];
    handle = ^(NSInvocation *invocation) { [invocation setReturnValue:&cached]; };
    @autoreleasepool {
        CHECK([(id)[Agent alloc] newItem] == cached);
    }
    CHECK_EQUAL(items, 1);
    cached = nil;
    CHECK_EQUAL(items, 0);
}

static void results_of_methods(void) {
    handle = ^(NSInvocation *invocation) { [invocation invokeWithTarget:[Item new]]; };
    in_each_family();
    gives(0, 0, ^(id agent) { return [agent initWithCount:0]; });
    handle = ^(NSInvocation *invocation) {
        [invocation invokeWithTarget:[Item new]];
        [invocation invokeWithTarget:[Item new]];
        set_new_item(invocation);
    };
    in_each_family();
    for (int is_alias = 0; is_alias < 2; is_alias++) {
        handle = ^(NSInvocation *invocation) {
            invocation.selector = is_alias ? @selector(alias_newItem) : @selector(anyItem);
            [invocation invokeWithTarget:[Item new]];
        };
        gives(1, 0, ^(id agent) { return [agent newItem]; });
    }
}

static void results_that_are_thrown_over(void) {
    static id agent, real;
    agent = [Agent alloc], real = [Item new];
    for (int is_set = 0; is_set < 2; is_set++) {
        handle = ^(NSInvocation *invocation) {
            if (is_set) set_new_item(invocation);
            else [invocation invokeWithTarget:real];
            @throw @"refused";
        };
        @autoreleasepool {
            @try {
                [agent newItem];
            } @catch (id thrown) {
                note("caught");
            }
        }
        CHECK_NOTES("caught");
        CHECK_EQUAL(items, 1);
    }
    real = nil;
}

// A caller that takes the result at once leaves nothing in the pool.
static void results_skip_the_pool(void) {
#if defined(__OPTIMIZE__) && !defined(OBJRT_FOUNDATION)
    id agent = [Agent alloc];
    handle = ^(NSInvocation *invocation) { set_new_item(invocation); };
    for (int i = 0; i < 10; i++) CHECK([agent anyItem]);
    CHECK_EQUAL(items, 0);
#endif
}

// An attribute, or one signature for every message, makes these look like initializers.
static void other_methods_named_init(void) {
    int before = agents;
    id agent = [Agent alloc];
    handle = ^(UNUSED NSInvocation *invocation) {};
    @autoreleasepool {
        [agent initViews:1];
    }
    handle = ^(NSInvocation *invocation) { [invocation invokeWithTarget:[Item new]]; };
    @autoreleasepool {
        CHECK([agent initItem]);
    }
    CHECK(agents == before + 1 && [agent isProxy]);
}

int main(void) {
    @autoreleasepool {
        results_that_are_set();
        results_of_methods();
        results_skip_the_pool();
        results_that_are_thrown_over();
        other_methods_named_init();
    }
}
