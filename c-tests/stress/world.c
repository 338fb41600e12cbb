// The classes and objects that all threads share, and a send that accounts for what it ran.
#include "stress.h"

enum { ALIVE = 0x11fe };

Class classes[CLASSES], sought_class;
SEL selectors[SELECTORS];
_Atomic long live_objects, live_hooks;
_Thread_local unsigned random_state;

// Threads reach an object only by its weak slot, so that nothing here needs a lock across a fork.
static id _Atomic strong[OBJECTS];
static id weak[OBJECTS];
static _Thread_local long method_runs;

static int *state_of(id object) { return object_getIndexedIvars(object); }

long base_method(METHOD, long value) {
    CHECK_EQUAL(*state_of(self), ALIVE);
    if (value == METHOD_THROWS) throw_exception();
    method_runs++;
    return value + 1;
}

static void dealloc(METHOD) {
    CHECK_EQUAL(*state_of(self), ALIVE);
    *state_of(self) = 0;
    live_objects--;
    struct objc_super above = {self, objc_getClass("NSObject")};
    ((void (*)(struct objc_super *, SEL))objc_msgSendSuper)(&above, _cmd);
}

void make_world(void) {
    classes[0] = make_class("NSObject", "Base");
    classes[1] = make_class("Base", "Middle");
    classes[2] = make_class("Middle", "Leaf");
    classes[3] = make_class("Base", "Sibling");
    sought_class = make_class("NSObject", "Sought");
    ADD_METHOD(classes[0], "dealloc", dealloc, "v@:");
    const char *names[SELECTORS] = {"guarded:", "second:", "third:"};
    for (int i = 0; i < SELECTORS; i++) {
        selectors[i] = sel_registerName(names[i]);
        ADD_METHOD(classes[0], names[i], base_method, "q@:q");
    }
    add_guard(classes[0], selectors[0]);
}

void empty_world(void) {
    for (int i = 0; i < OBJECTS; i++) {
        objc_release(atomic_exchange(&strong[i], nil));
    }
    for (int i = 0; i < OBJECTS; i++) CHECK(!objc_loadWeakRetained(&weak[i]));
}

id new_object(Class cls) {
    id object = class_createInstance(cls, sizeof(int));
    *state_of(object) = ALIVE;
    live_objects++;
    return object;
}

void replace_shared_object(void) {
    unsigned slot = pick(OBJECTS);
    id object = new_object(classes[pick(CLASSES)]);
    objc_storeWeak(&weak[slot], object);
    objc_release(atomic_exchange(&strong[slot], object));
}

// The weak load races with the last release in replace_shared_object.
id retain_shared_object(void) {
    id object = objc_loadWeakRetained(&weak[pick(OBJECTS)]);
    if (!object) return new_object(classes[pick(CLASSES)]);
    CHECK_EQUAL(*state_of(object), ALIVE);
    return object;
}

void load_weak_reference(void) {
    id copy;
    objc_copyWeak(&copy, &weak[pick(OBJECTS)]);
    id object = objc_loadWeakRetained(&copy);
    CHECK(!object || *state_of(object) == ALIVE);
    objc_release(object);
    objc_destroyWeak(&copy);
}

void checked_send(id object, SEL sel) {
    long value = pick(1000), methods = method_runs, guards = guard_runs;
    bool is_guarded = sel == selectors[0];
    if (send_throws && !pick(64)) {
        CHECK(send_throws(object, sel, is_guarded && pick(2) ? GUARD_THROWS : METHOD_THROWS));
        CHECK_EQUAL(method_runs - methods, 0);
    } else {
        CHECK_EQUAL(((long (*)(id, SEL, long))objc_msgSend)(object, sel, value), value + 1);
        CHECK_EQUAL(method_runs - methods, 1);
    }
    CHECK_EQUAL(guard_runs - guards, is_guarded);
}
