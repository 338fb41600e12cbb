// aspect_setEnabled pauses a hook, which keeps its place.
#include "trail.h"

NOTING_METHOD(body)

static void pause_itself(UNUSED aspect_info_t *info, void *token) {
    note("once");
    CHECK(aspect_setEnabled(*(aspect_token_t *)token, NO));
}

static void check_pause(id object, aspect_token_t a, aspect_token_t b) {
    CHECK(aspect_setEnabled(a, NO) && aspect_setEnabled(a, NO) && aspect_isInstalled(a));
    CHECK_SEND(object, "m", "b body");
    CHECK(aspect_setEnabled(b, NO));
    CHECK_SEND(object, "m", "body");
    // Nothing is left between a send and the method.
    CHECK(class_getMethodImplementation(object_getClass(object), SELECTOR("m")) == (IMP)body);
    CHECK(aspect_setEnabled(b, YES) && aspect_setEnabled(a, YES) && aspect_setEnabled(a, YES));
    CHECK_SEND(object, "m", "a b body");
    CHECK(aspect_setEnabled(a, NO));
    unhook(a), unhook(b);
    CHECK(!aspect_setEnabled(a, YES));
    CHECK_ERROR("is gone");
    CHECK_SEND(object, "m", "body");
}

int main(void) {
    Class cls = make_class("NSObject", "Thing"), heir = make_class("Thing", "Heir");
    ADD_METHOD(cls, "m", body, "v@:");
    id object = SEND(id, heir, "new");

    aspect_token_t a = hook_class(cls, "m", BEFORE, note_label, "a");
    check_pause(object, a, hook_class(heir, "m", BEFORE | HIERARCHY, note_label, "b"));
    a = hook_object(object, "m", INSTEAD, note_label, "a");
    check_pause(object, a, hook_object(object, "m", INSTEAD, note_label, "b"));
    a = aspect_hookMatching("-[Thing m]", BEFORE, note_label, "a", NULL, NULL);
    check_pause(object, a, hook_class(cls, "m", BEFORE | AspectOptionOverrides, note_label, "b"));

    a = hook_class(cls, "m", BEFORE, pause_itself, &a);
    CHECK_SEND(object, "m", "once body");
    CHECK_SEND(object, "m", "body");

    // A paused hook is listed, follows its object to another class, and ends with it.
    int releases = 0;
    unsigned count;
    free(aspect_copyClassHookList(cls, &count));
    CHECK_EQUAL(count, 1);
    aspect_token_t own = hook_object(object, "m", AFTER, note_label, "own");
    a = aspect_hookObject(object, SELECTOR("m"), AFTER, do_nothing, &releases, count_release, NULL);
    CHECK(aspect_setEnabled(own, NO) && aspect_setEnabled(a, NO));
    observe(object, "m");
    CHECK_SEND(object, "m", "notified body");
    CHECK(aspect_setEnabled(own, YES));
    CHECK_SEND(object, "m", "notified body own");
    objc_release(object);
    CHECK(releases == 1 && !aspect_isInstalled(a));
}
