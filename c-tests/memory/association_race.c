// An atomic association can be read while other threads replace it.
#include "mortal.h"
#include "race.h"

static id owner;
static long rounds;

static void body(UNUSED int thread) {
    for (long i = 0; i < rounds; i++) {
        void *pool = objc_autoreleasePoolPush();
        id value = new_mortal();
        objc_setAssociatedObject(owner, &owner, value, OBJC_ASSOCIATION_RETAIN);
        objc_release(value);
        CHECK(retain_count(objc_getAssociatedObject(owner, &owner)) > 0);
        objc_autoreleasePoolPop(pool);
    }
}

int main(void) {
    owner = new_mortal();
    rounds = scaled(30000);
    race(3, body);
    objc_release(owner);
    CHECK_EQUAL(deaths, 3 * rounds + 1);
}
