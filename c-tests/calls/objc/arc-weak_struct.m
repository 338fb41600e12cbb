// A C struct with a __weak field travels by address, which its encoding does not show. Hooks leave
// it where it is, and see the true receiver and the arguments that come before it.
#import "counted.h"

typedef struct {
    __weak Counted *object;
} Link;

@interface Linker : NSObject
@end
@implementation Linker
- (Link)step:(long)step from:(Link)link {
    Counted *object = link.object;
    object->tag += step;
    return link;
}
@end

static Linker *linker;

static void check_call(aspect_info_t *info, void *letter) {
    long step;
    CHECK(aspect_getInstance(info) == linker);
    CHECK(sel_isEqual(aspect_getSelector(info), @selector(step:from:)));
    CHECK(aspect_getArgument(info, 2, &step) && step == 5);
    watch(info, letter);
}

int main(void) {
    linker = [Linker new];
    FOR_EACH_ARRANGEMENT(letters) {
        struct hooks hooks = install(Linker.class, "step:from:", letters, check_call);
        Link result;
        @autoreleasepool {
            __attribute__((objc_precise_lifetime)) Counted *object = new_counted(1);
            result = [linker step:5 from:(Link){object}];
            CHECK(result.object == object && object->tag == 6);
        }
        CHECK(alive == 0 && !result.object && take_runs() == hooks.count);
        uninstall(hooks);
    }
}
