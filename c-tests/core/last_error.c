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

    // The reason has its own copy of a name of any length, even if the name was the last reason.
    char name[100], expected[150];
    for (size_t length = 0; length < sizeof name; length++) {
        memset(name, 'a', length), name[length] = 0;
        snprintf(expected, sizeof expected, "there is no class named %s", name);
        CHECK(!objc_getClass("SomeEarlierName") && !objc_getClass(name));
        memset(name, 'b', sizeof name);
        CHECK_TEXT(objrt_lastError(), expected);
    }
    CHECK(!objc_getClass("A\n"));
    CHECK(!objc_getClass(objrt_lastError()));
    CHECK_TEXT(objrt_lastError(), "there is no class named there is no class named A\\\\n");
    CHECK(!objc_getClass("Ours") && !sel_registerName(NULL));
    CHECK_ERROR("is NULL");
}
