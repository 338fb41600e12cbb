// Each thread has its own reason for its last failure, which success leaves alone.
#include "race.h"

static void fail_elsewhere(UNUSED int thread) {
    CHECK(!objrt_lastError());
    CHECK(!objc_getClass("Theirs"));
    CHECK_ERROR("Theirs");
}

int main(void) {
    CHECK(!objc_getClass("Ours"));
    race(1, fail_elsewhere);
    race(1, fail_elsewhere);
    CHECK(objc_getClass("NSObject"));
    CHECK_ERROR("Ours");
}
