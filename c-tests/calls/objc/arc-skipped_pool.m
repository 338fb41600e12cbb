// A result that goes from ARC code to ARC code skips the pool, whatever hooks watch the call.
#import "counted.h"

@interface Maker : NSObject
@end
@implementation Maker
- (Counted *)item { return new_counted(1); }
- (Counted *)passedOn { return [self item]; }
- (Counted *)other { return new_counted(2); }
@end

static Maker *maker;

// A handler's own results must not be taken for the call's.
static void use_results(aspect_info_t *info, void *letter) {
    CHECK([maker other]->tag == 2);
    watch(info, letter);
    CHECK([maker other]->tag == 2);
}

static void check_flat_memory(void) {
    @autoreleasepool {
        for (int i = 0; i < 100; i++) {
            CHECK([maker item]->tag == 1 && [maker passedOn]->tag == 1);
            CHECK_EQUAL(alive, 0);
        }
        // A caller without ARC leaves the result to the pool.
        void *unowned = ((void *(*)(id, SEL))objc_msgSend)(maker, @selector(item));
        CHECK([maker other] && ((__bridge Counted *)unowned)->tag == 1);
        CHECK_EQUAL(alive, 1);
    }
    CHECK_EQUAL(alive, 0);
}

int main(void) {
    maker = [Maker new];
    // The dynamic linker binds a call the first time that it is made.
    @autoreleasepool {
        CHECK([maker item]);
    }
    FOR_EACH_ARRANGEMENT(letters) {
        struct hooks hooks = install(Maker.class, "item", letters, watch);
        check_flat_memory();
        struct hooks around = install(maker, "passedOn", letters, use_results);
        check_flat_memory();
        CHECK_EQUAL(take_runs(), (201 + 301) * hooks.count);
        uninstall(around), uninstall(hooks);

        aspect_token_t tokens[8];
        id block = ^(id<AspectInfo> info) { aspect_invokeOriginal((__bridge aspect_info_t *)info); };
        for (int i = 0; letters[i]; i++) {
            unsigned options = options_of(letters[i]);
            tokens[i] = aspect_hookObjectWithBlock(maker, @selector(item), options, block, NULL);
        }
        check_flat_memory();
        for (int i = 0; letters[i]; i++) CHECK(aspect_remove(tokens[i], NULL));
    }
}
