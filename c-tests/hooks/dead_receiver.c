// Once a hooked call's receiver has died, later hooks see nil. Its death is not put off.
#include "mortal.h"
#include "trail.h"
#include <pthread.h>

static id successor;

static void *release(void *object) { return objc_release(object), NULL; }
static void stay(METHOD) {}
static void go(METHOD) {
    objc_release(self);
    CHECK_EQUAL(deaths, 1);
    // This is likely to have the same address.
    successor = new_mortal();
}
static void go_on_another_thread(METHOD) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, release, self) && !pthread_join(thread, NULL));
}
static void go_as_another(METHOD) { object_setClass(self, mortal_class()), objc_release(self); }
static void go_in_an_inner_call(METHOD) { SEND(void, self, "go"); }

static void look(aspect_info_t *info, UNUSED void *context) {
    aspect_invokeOriginal(info);
    id argument;
    CHECK(aspect_getArgument(info, 0, &argument) && argument == aspect_getInstance(info));
    CHECK(objrt_invocationGetTarget(aspect_getInvocation(info)) == argument);
    note(argument ? "alive" : "nil");
}

static void release_instance(aspect_info_t *info, UNUSED void *context) {
    objc_release(aspect_getInstance(info));
}

static void check_death(id object, const char *method, const char *expected) {
    deaths = 0;
    CHECK_SEND(object, method, expected);
    CHECK_EQUAL(deaths, 1);
    objc_release(successor);
    successor = nil;
}

int main(void) {
    mortal_class();
    Class base = make_class("Mortal", "Base"), early = make_class("Base", "Early");
    ADD_METHOD(base, "stay", stay, "v@:");
    ADD_METHOD(base, "go", go, "v@:");
    ADD_METHOD(base, "away", go_on_another_thread, "v@:");
    ADD_METHOD(base, "inner", go_in_an_inner_call, "v@:");

    // An object's own hook, which has ended by the time the object dies.
    id object = SEND(id, early, "new");
    hook_object(object, "go", INSTEAD | ONCE, look, NULL);
    check_death(object, "go", "nil");

    const char *methods[] = {"stay", "go", "away", "inner"};
    for (int i = 0; i < 4; i++) hook_class(base, methods[i], AFTER, look, NULL);
    Class late = make_class("Base", "Late"), moved = make_class("Mortal", "Moved");
    objc_release(SEND(id, moved, "new"));
    class_setSuperclass(moved, base);
    Class classes[] = {base, early, late, moved};
    for (int i = 0; i < 4; i++) {
        object = SEND(id, classes[i], "new");
        CHECK_SEND(object, "stay", "alive");
        check_death(object, "go", "nil");
        check_death(SEND(id, classes[i], "new"), "away", "nil");
        check_death(SEND(id, classes[i], "new"), "inner", "nil nil");
    }

    ADD_METHOD(base, "change", go_as_another, "v@:");
    hook_class(base, "change", AFTER, look, NULL);
    check_death(SEND(id, base, "new"), "change", "nil");

    hook_class(base, "stay", AFTER, release_instance, NULL);
    hook_class(base, "stay", AFTER, look, NULL);
    check_death(SEND(id, base, "new"), "stay", "alive nil");
}
