// A recursion that only just fits in its thread's stack still fits when it is hooked.
#include "arrangements.h"
#include "stacks.h"

enum { DEPTH = 200000, SPARE = 256 << 10 };

static id object;
static SEL sel;
static char *deepest;

static long descend(METHOD, long levels) {
    deepest = __builtin_frame_address(0);
    if (!levels) return 0;
    long below = CALL(long, self, _cmd, levels - 1);
    KEEP_FRAME();
    return below + 1;
}

// Each handler sees its own level.
static void check_level(aspect_info_t *info, void *letter) {
    watch(info, letter);
    long levels, result;
    CHECK(aspect_getArgument(info, 2, &levels));
    aspect_getReturnValue(info, &result);
    CHECK_EQUAL(result, *(char *)letter == 'b' ? 0 : levels);
}

static void *recurse(UNUSED void *nothing) {
    CHECK_EQUAL(CALL(long, object, sel, (long)DEPTH), DEPTH);
    return NULL;
}

int main(void) {
    Class cls = make_class("NSObject", "Diver");
    ADD_METHOD(cls, "descend:", descend, "q@:q");
    sel = sel_registerName("descend:");
    object = class_createInstance(cls, 0);
    CALL(long, object, sel, 1000L);
    size_t level = ((char *)__builtin_frame_address(0) - deepest) / 1000;

    FOR_EACH_ARRANGEMENT(letters) {
        if (!is_in_place(letters)) continue;
        struct hooks hooks = install((id)cls, "descend:", letters, check_level);
        run_thread(recurse, DEPTH * level + SPARE);
        CHECK_EQUAL(take_runs(), (DEPTH + 1) * hooks.count);
        uninstall(hooks);
    }
}
