// Functions and messages keep one count, from any thread, and the last release sends dealloc.
#include "mortal.h"
#include "race.h"

static id shared;

static void retain_and_release(UNUSED int thread) {
    for (long i = scaled(100000); i > 0; i--) objc_release(objc_retain(shared));
    objc_release(shared);
}

int main(void) {
    id object = new_mortal(), variable = nil;
    CHECK(objc_retain(object) == object && SEND(id, object, "retain") == object);
    CHECK_EQUAL(retain_count(object), 3);
    objc_storeStrong(&variable, object);
    objc_release(object);
    objc_release(object);
    SEND(void, object, "release");
    objc_storeStrong(&variable, variable);
    CHECK(variable == object && retain_count(object) == 1 && deaths == 0);
    objc_storeStrong(&variable, nil);
    CHECK(!variable && deaths == 1);

    shared = objc_retain(objc_retain(new_mortal()));
    race(3, retain_and_release);
    CHECK_EQUAL(deaths, 2);

    // Classes and tagged values are not counted.
    id tagged = (id)0x1231, cls = (id)mortal_class();
    for (int i = 0; i < 3; i++) objc_release(cls), objc_release(tagged);
    CHECK(objc_retain(tagged) == tagged && retain_count(cls) == SIZE_MAX);
}
