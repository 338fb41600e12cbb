// A weak load that races with the last release, and with stores, gives a live object or nil.
#include "mortal.h"
#include "race.h"

static Class cls;
static id weak;
static atomic_int writers = 2;
static long rounds;

static long *is_alive(id object) { return object_getIndexedIvars(object); }

static void dealloc(METHOD) {
    CHECK(*is_alive(self));
    *is_alive(self) = false;
    SEND_SUPER(void, "Mortal");
}

static void read_once(void) {
    id copy;
    objc_copyWeak(&copy, &weak);
    id loaded[] = {objc_loadWeakRetained(&weak), objc_loadWeakRetained(&copy)};
    for (int i = 0; i < 2; i++) {
        CHECK(!loaded[i] || *is_alive(loaded[i]));
        objc_release(loaded[i]);
    }
    objc_destroyWeak(&copy);
}

static void body(int thread) {
    if (thread % 2) {
        for (long i = 1; writers; i++) {
            read_once();
            if (i % 256 == 0) sched_yield();
        }
        return;
    }
    for (long i = 0; i < rounds; i++) {
        id object = class_createInstance(cls, sizeof(long));
        *is_alive(object) = true;
        objc_storeWeak(&weak, object);
        objc_release(object);
    }
    writers--;
}

int main(void) {
    mortal_class();
    cls = make_class("Mortal", "Fleeting");
    ADD_METHOD(cls, "dealloc", dealloc, "v@:");
    rounds = scaled(200000);
    race(4, body);
    CHECK(deaths == 2 * rounds && !weak);
}
