// Strong, weak and copied references each end when they should.
#import "objc-check.h"

static int alive;

@interface Item : NSObject
@property(atomic, strong) Item *next;
@property(nonatomic, weak) Item *previous;
@property(nonatomic, copy) int (^action)(void);
@end

@implementation Item
- (id)init {
    alive++;
    return [super init];
}
- (void)dealloc { alive--; }
@end

static void link_pair(Item *first) {
    Item *second = [Item new];
    first.next = second;
    second.previous = first;
    __block int calls = 0;
    __block Item *captured = [Item new];
    __weak Item *weak = first;
    second.action = ^{ return captured && weak ? ++calls : -1; };
}

int main(void) {
    __attribute__((objc_precise_lifetime)) Item *first = [Item new], *second;
    __weak id weak_block;
    @autoreleasepool {
        link_pair(first);
        second = first.next;
        weak_block = second.action;
        CHECK(second.previous == first && second.action() == 1 && second.action() == 2);
        CHECK(object_getIvar(second, class_getInstanceVariable(Item.class, "_previous")) == first);
    }
    CHECK_EQUAL(alive, 3);
    @autoreleasepool {
        first = nil;
        CHECK(alive == 2 && !second.previous && second.action() == -1 && weak_block);
    }
    second = nil;
    CHECK(alive == 0 && !weak_block);
}
