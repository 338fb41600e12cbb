// The objects that an after block names are alive when it runs, although the method has released
// them. They die when the call ends.
#import "counted.h"
#include <Block.h>

@interface Bin : NSObject
@end
@implementation Bin
// The last object is on the stack on either CPU.
- (void)drop:(id)first :(long)a :(long)b :(long)c :(long)d :(long)e and:(id)last throwing:(BOOL)throws {
    [first release];
    [last release];
    if (throws) @throw self;
}
- (void)dropBlock:(long (^)(void))block { Block_release(block); }
@end

static void drop(Bin *bin, BOOL throws) {
    @try {
        [bin drop:new_counted(1) :0 :0 :0 :0 :0 and:new_counted(2) throwing:throws];
    } @catch (Bin *thrown) {
    }
    CHECK_EQUAL(alive, 0);
}

static void replace_first(aspect_info_t *info, UNUSED void *letter) {
    id old, replacement = new_counted(1);
    CHECK(aspect_getArgument(info, 2, &old) && aspect_setArgument(info, 2, &replacement));
    [old release];
}

int main(void) {
    @autoreleasepool {
        Bin *bin = [[Bin new] autorelease];
        SEL sel = @selector(drop::::::and:throwing:);
        __block int runs = 0;
        id look = ^(id<AspectInfo> info, Counted *first, long a, long b, long c, long d, long e,
                    Counted *last) {
            CHECK(alive >= 2 && first->tag == 1 && last->tag == 2);
            runs++;
        };
        drop(bin, NO);
        CHECK(aspect_hookClassWithBlock(Bin.class, sel, AspectPositionAfter, look, NULL));
        drop(bin, NO), drop(bin, YES);
        CHECK_EQUAL(runs, 1);
        CHECK(aspect_hookObjectWithBlock(bin, sel, AspectOptionAlways, look, NULL));
        FOR_EACH_ARRANGEMENT(letters) {
            struct hooks hooks = install(bin, sel_getName(sel), letters, watch);
            runs = 0;
            drop(bin, NO), drop(bin, YES);
            CHECK_EQUAL(runs, 3);
            uninstall(hooks);
        }
        install(bin, sel_getName(sel), "b", replace_first);
        drop(bin, NO);

        id call = ^(id<AspectInfo> info, long (^block)(void)) { runs = alive == 1 ? block() : -1; };
        CHECK(aspect_hookObjectWithBlock(bin, @selector(dropBlock:), AspectPositionAfter, call, NULL));
        Counted *captured = new_counted(7);
        long (^block)(void) = Block_copy(^{ return captured->tag; });
        [captured release];
        [bin dropBlock:block];
        CHECK(runs == 7 && alive == 0);
    }
}
