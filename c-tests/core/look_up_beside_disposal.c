// A look-up never misses a class because another is being disposed of at that moment.
#include "race.h"

static Class built_in;
static atomic_bool is_done;

// Each of these classes takes the built-in one's place in the table, and leaves a gap as it goes.
static void dispose_or_look_up(int thread) {
    if (thread == 0) {
        for (long i = 0; i < scaled(5000); i++) objc_disposeClassPair(objc_allocateClassPair(Nil, "NSString", 0));
        is_done = true;
    }
    while (!is_done) {
        CHECK(objc_lookUpClass("NSString") == built_in && !objc_lookUpClass("Absent"));
        if (!is_native()) sched_yield();
    }
}

int main(void) {
    CHECK((built_in = objc_getClass("NSString")));
    race(2, dispose_or_look_up);
}
