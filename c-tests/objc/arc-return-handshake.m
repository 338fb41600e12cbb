// A result that goes from ARC code to ARC code skips the pool; any other waits in it.
#import "objc-check.h"

static volatile int alive;

@interface Item : NSObject
@property(nonatomic) Item *other;
@end

@implementation Item
+ (Item *)item {
    alive++;
    return [Item new];
}
- (void)dealloc { alive--; }
@end

@interface Derived : Item
@end
@implementation Derived
+ (Item *)item { return [super item]; }
@end

// The weak variable gives these calls a landing pad, and so other code after them.
static void with_cleanup(void) {
    Item *item = [Item item];
    __weak Item *weak = item;
    weak.other = [Item item];
    item.other.other = [Item item];
}

static int autoreleases;

static void *pass_to_super(void *self, SEL _cmd) {
    autoreleases += sel_isEqual(_cmd, sel_registerName("autorelease"));
    return ((void *(*)(void *, SEL))class_getMethodImplementation(NSObject.class, _cmd))(self, _cmd);
}

static void check_handshake(void) {
    @autoreleasepool {
        Item *item = [Item item];
        item.other = [Item item];
        item.other.other = [Item item];
        item = nil;
        CHECK_EQUAL(alive, 0);
        with_cleanup();
        CHECK_EQUAL(alive, 0);
#ifdef __OPTIMIZE__
        // Only then is a result passed on by a tail call.
        item = [Derived item];
        item = nil;
        CHECK_EQUAL(alive, 0);
#endif

        void *(*as_in_c)(Class, SEL) = (void *(*)(Class, SEL))objc_msgSend;
        void *volatile unowned = as_in_c(Item.class, @selector(item));
        item = [(__bridge Item *)unowned self];
        item = nil;
        CHECK_EQUAL(alive, 1);
    }
    CHECK_EQUAL(alive, 0);
}

int main(void) {
    check_handshake();
    ADD_METHOD(Item.class, "retain", pass_to_super, "@@:");
    check_handshake();
    // Only the result that nobody takes is autoreleased.
    ADD_METHOD(Item.class, "autorelease", pass_to_super, "@@:");
    check_handshake();
    CHECK_EQUAL(autoreleases, 1);
}
