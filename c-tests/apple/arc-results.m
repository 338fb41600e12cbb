// A result that its caller takes skips the pool, and one that nobody takes stays in it.
#import "objc/objc-check.h"
#include <objc/message.h>

static int deaths;

@interface Mortal : NSObject
@end
@implementation Mortal
+ (id)mortal { return [self new]; }
- (void)dealloc { deaths++; }
@end

__attribute__((noinline)) static int call(int (^block)(void)) { return block() + block(); }

static void drop_a_result(void) { (void)[[Mortal mortal] hash]; }

int main(void) {
    // The dynamic linker binds a call the first time that it is made.
    @autoreleasepool { drop_a_result(); }
    @autoreleasepool {
        drop_a_result();
        CHECK_EQUAL(deaths, 2);
        CHECK(((void *(*)(Class, SEL))objc_msgSend)(Mortal.class, @selector(mortal)));
        CHECK_EQUAL(deaths, 2);
    }
    CHECK_EQUAL(deaths, 3);

    // A block that is only passed down is not copied, so its captures are not kept.
    @autoreleasepool {
        Mortal *captured = [Mortal new];
        CHECK_EQUAL(call(^{ return (int)(captured != nil); }), 2);
    }
    CHECK_EQUAL(deaths, 4);
}
