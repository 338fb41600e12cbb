// A call runs the hooks that were there when it began, whatever its handlers add and remove.
#include "trail.h"

static Class cls;
static id object;
static aspect_token_t doomed[2];
static aspect_token_t (*hook)(const char *, unsigned, aspect_handler_t, void *);

NOTING_METHOD(body)

static aspect_token_t on_class(const char *name, unsigned at, aspect_handler_t run, void *label) {
    return hook_class(cls, name, at, run, label);
}

static aspect_token_t on_object(const char *name, unsigned at, aspect_handler_t run, void *label) {
    return hook_object(object, name, at, run, label);
}

static void rearrange(UNUSED aspect_info_t *info, UNUSED void *context) {
    note("rearrange");
    unhook(doomed[0]);
    unhook(doomed[1]);
    doomed[0] = hook("m1", AFTER, note_label, "new");
}

int main(void) {
    cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "m1", body, "v@:");
    ADD_METHOD(cls, "m2", body, "v@:");
    object = SEND(id, cls, "new");
    for (int i = 0; i < 2; i++) {
        hook = i ? on_class : on_object;
        aspect_token_t second = hook("m2", BEFORE, note_label, "m2");
        doomed[0] = hook("m1", BEFORE, rearrange, NULL);
        doomed[1] = hook("m1", AFTER, note_label, "old");
        CHECK_SEND(object, "m1", "rearrange body old");
        CHECK_SEND(object, "m1", "body new");
        unhook(doomed[0]);
        CHECK_SEND(object, "m2", "m2 body");
        unhook(second);
    }
    objc_release(object);
}
