// A checker's report of a fault in a hooked method must name that method's callers. The argument is
// an arrangement of hooks. Two threads write a variable with no lock, and read memory that is freed.
#include "calls/arrangements.h"
#include "race.h"

static id object;
long unguarded;

static void faulty_method(METHOD) {
    unguarded++;
    volatile char *volatile bytes = malloc(8);
    free((void *)bytes);
    unguarded += *bytes;
}

OUTLINED static void direct_caller(void) {
    SEND(void, object, "fault");
    KEEP_FRAME();
}

OUTLINED static void outer_caller(UNUSED int thread) {
    direct_caller();
    KEEP_FRAME();
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    Class cls = make_class("NSObject", "Faulty");
    ADD_METHOD(cls, "fault", faulty_method, "v@:");
    object = SEND(id, cls, "new");
    install((id)cls, "fault", argv[1], watch);
    race(2, outer_caller);
}
