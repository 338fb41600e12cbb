// A block that a handler sets as the result outlives the handler, and dies with its last owner.
#import "counted.h"

typedef long (^Answer)(void);

static Answer answer_with(long tag) {
    Counted *captured = new_counted(tag);
    return ^{ return captured->tag; };
}

@interface Oracle : NSObject
@end
@implementation Oracle
- (Answer)answer { return answer_with(1); }
- (Answer)newAnswer { return answer_with(1); }
@end

static void set_heap_block(aspect_info_t *info, UNUSED void *letter) {
    Answer answer = answer_with(2);
    aspect_setReturnValue(info, &answer);
}

// ARC does not copy a block that is only cast.
static void set_stack_block(aspect_info_t *info, UNUSED void *letter) {
    Counted *captured = new_counted(3);
    void *answer = (__bridge void *)^{ return captured->tag; };
    aspect_setReturnValue(info, &answer);
}

static void check_answers(const char *letters, aspect_handler_t handler, long expected) {
    Oracle *oracle = [Oracle new];
    struct hooks plain = install(oracle, "answer", letters, handler);
    struct hooks owning = install(oracle, "newAnswer", letters, handler);
    __attribute__((objc_precise_lifetime)) Answer first, second;
    @autoreleasepool {
        first = [oracle answer], second = [oracle newAnswer];
    }
    CHECK(alive == 2 && first() == expected && second() == expected);
    first = second = nil;
    CHECK_EQUAL(alive, 0);
    uninstall(plain), uninstall(owning);
}

int main(void) {
    FOR_EACH_ARRANGEMENT(letters) {
        check_answers(letters, watch, 1);
        if (count_of(letters, 'b') == (long)strlen(letters)) continue;
        check_answers(letters, set_heap_block, 2);
        check_answers(letters, set_stack_block, 3);
    }
}
