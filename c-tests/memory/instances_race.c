// A search for instances that races with births and deaths finds only live objects, and misses none
// that lives throughout.
#include "mortal.h"
#include "race.h"

enum { UNBORN, ALIVE, DEAD, HELD = 16 };
struct fields {
    Class isa;
    atomic_long state, extra_count;
};

static Class classes[3];
static id lasting;
static atomic_int searchers = 2;
static atomic_long births;

static struct fields *fields(id object) { return (struct fields *)object; }

static id construct(METHOD) {
    fields(self)->state = ALIVE;
    births++;
    return self;
}

static void dealloc(METHOD) {
    CHECK_EQUAL(atomic_exchange(&fields(self)->state, DEAD), ALIVE);
    SEND_SUPER(void, "Mortal");
}

static id relayed_retain(METHOD) { return SEND_SUPER(id, "Fleeting"); }

static id own_retain(METHOD) {
    fields(self)->extra_count++;
    return self;
}

static void own_release(METHOD) {
    if (fields(self)->extra_count-- == 0) SEND(void, self, "dealloc");
}

static BOOL own_try_retain(METHOD) {
    long count = fields(self)->extra_count;
    while (count >= 0 && !atomic_compare_exchange_weak(&fields(self)->extra_count, &count, count + 1)) {}
    return count >= 0;
}

static void search(void) {
    unsigned count, lasting_count = 0;
    id *found = objrt_copyInstances(classes[0], &count);
    for (unsigned i = 0; i < count; i++) {
        CHECK_EQUAL(fields(found[i])->state, ALIVE);
        CHECK(class_getName(object_getClass(found[i]))[0]);
        lasting_count += found[i] == lasting;
        objc_release(found[i]);
    }
    free(found);
    CHECK_EQUAL(lasting_count, 1);
}

static void use_passing_class(int thread) {
    Class cls = make_class("Fleeting", thread == 2 ? "Passing" : "AlsoPassing");
    objc_release(class_createInstance(cls, 0));
    objc_disposeClassPair(cls);
}

static void body(int thread) {
    if (thread < 2) {
        for (long i = scaled(60); i > 0; i--) search();
        searchers--;
        return;
    }
    id held[HELD] = {nil};
    for (unsigned i = 0; searchers; i++) {
        objc_release(held[i % HELD]);
        // Memory that has held an object then holds something else.
        free(memset(malloc(40), 0x55, 40));
        held[i % HELD] = class_createInstance(classes[i % 3], 0);
        if (i % 64 == 0) use_passing_class(thread);
        if (!is_native()) sched_yield();
    }
    for (int i = 0; i < HELD; i++) objc_release(held[i]);
}

int main(void) {
    classes[0] = objc_allocateClassPair(mortal_class(), "Fleeting", 0);
    CHECK(class_addIvar(classes[0], "fields", 2 * sizeof(long), 3, "[2q]"));
    objc_registerClassPair(classes[0]);
    ADD_METHOD(classes[0], ".cxx_construct", construct, "@@:");
    ADD_METHOD(classes[0], "dealloc", dealloc, "v@:");
    classes[1] = make_class("Fleeting", "Relaying");
    ADD_METHOD(classes[1], "retain", relayed_retain, "@@:");
    classes[2] = make_class("Fleeting", "SelfCounting");
    ADD_METHOD(classes[2], "retain", own_retain, "@@:");
    ADD_METHOD(classes[2], "release", own_release, "v@:");
    ADD_METHOD(classes[2], "_tryRetain", own_try_retain, "c@:");

    lasting = class_createInstance(classes[0], 0);
    race(4, body);
    objc_release(lasting);
    CHECK_EQUAL(deaths, births);
}
