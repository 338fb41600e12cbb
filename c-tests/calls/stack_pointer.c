// A hooked method starts with the stack pointer that it has unhooked, but under an instead hook.
#include "arrangements.h"

typedef struct {
    long words[40];
} Large;

static id object;
static char *inside;

static void plain(METHOD) { inside = __builtin_frame_address(0); }

static double wide(METHOD, Large large, double number) {
    inside = __builtin_frame_address(0);
    return large.words[39] + number;
}

OUTLINED static long depth_of_plain(void) {
    SEND(void, object, "plain");
    return (char *)__builtin_frame_address(0) - inside;
}

OUTLINED static long depth_of_wide(void) {
    CHECK(SEND(double, object, "wide::", ((Large){.words[39] = 2}), 0.5) == 2.5);
    return (char *)__builtin_frame_address(0) - inside;
}

static void check_depth(const char *name, long (*depth)(void)) {
    long unhooked = depth();
    id targets[] = {(id)object_getClass(object), object};
    for (int i = 0; i < 2; i++) {
        FOR_EACH_ARRANGEMENT(letters) {
            if (!is_in_place(letters)) continue;
            struct hooks hooks = install(targets[i], name, letters, watch);
            CHECK_EQUAL(depth(), unhooked);
            CHECK_EQUAL(depth(), unhooked);
            CHECK_EQUAL(take_runs(), 2 * hooks.count);
            uninstall(hooks);
        }
    }

    unsigned options = AspectOptionAlways | AspectOptionNoReentry | AspectOptionVariadic;
    aspect_token_t token = aspect_hookMatching("-[Probe *]", options, watch, NULL, NULL, NULL);
    CHECK_EQUAL(depth(), unhooked);
    CHECK(take_runs() == 1 && aspect_remove(token, NULL));
}

int main(void) {
    Class cls = make_class("NSObject", "Probe");
    ADD_METHOD(cls, "plain", plain, "v@:");
    ADD_METHOD(cls, "wide::", wide, "d@:{Large=[40q]}d");
    object = class_createInstance(cls, 0);
    check_depth("plain", depth_of_plain);
    check_depth("wide::", depth_of_wide);
}
