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

int main(void) {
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
