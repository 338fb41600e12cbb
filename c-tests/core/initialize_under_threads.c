// A's +initialize messages B while other threads send their first messages: each runs once, and
// those threads wait. One that uses an unrelated class does not.
#include "race.h"
#include <unistd.h>

static Class a, b, below_a, unrelated;
static atomic_int a_runs, b_runs;
static atomic_bool a_has_begun, a_is_ready, unrelated_was_used;

static void initialize_a(METHOD) {
    if ((Class)self != a) return;
    a_runs++;
    SEND(id, b, "self");
    SEND(id, below_a, "self");
    a_has_begun = true;
    while (!unrelated_was_used) sched_yield();
    usleep(20000); // A thread that does not wait has time to show it.
    a_is_ready = true;
}

static void initialize_b(METHOD) {
    b_runs++;
    SEND(id, a, "self");
}

static void body(int thread) {
    while (thread >= 2 && !a_has_begun) sched_yield();
    if (thread == 3) {
        SEND(id, unrelated, "self");
        unrelated_was_used = true;
    } else {
        SEND(id, thread == 2 ? below_a : a, "self");
        CHECK(a_is_ready);
    }
}

int main(void) {
    a = make_class("NSObject", "A");
    b = make_class("NSObject", "B");
    below_a = make_class("A", "BelowA");
    unrelated = make_class("NSObject", "Unrelated");
    ADD_CLASS_METHOD(a, "initialize", initialize_a, "v@:");
    ADD_CLASS_METHOD(b, "initialize", initialize_b, "v@:");
    race(4, body);
    CHECK(a_runs == 1 && b_runs == 1);
}
