// Pools nest, grow without limit, take what dealloc adds, and are drained as their thread ends.
#include "mortal.h"
#include "race.h"

static void dealloc_and_add(METHOD) {
    objc_autorelease(new_mortal());
    SEND_SUPER(void, "Mortal");
}

static void leave_in_pool(int has_pool) {
    if (has_pool) objc_autoreleasePoolPush();
    objc_autorelease(new_mortal());
}

int main(void) {
    void *outer = objc_autoreleasePoolPush();
    id object = objc_autorelease(new_mortal());
    void *inner = objc_autoreleasePoolPush();
    CHECK(objc_retainAutorelease(object) == object && retain_count(object) == 2);
    for (int i = 0; i < 20000; i++) objc_autorelease(new_mortal());
    objc_autoreleasePoolPop(inner);
    CHECK(deaths == 20000 && retain_count(object) == 1);

    // Popping a pool pops those inside it.
    deaths = 0;
    objc_autoreleasePoolPush();
    Class adder = make_class("Mortal", "Adder");
    ADD_METHOD(adder, "dealloc", dealloc_and_add, "v@:");
    objc_autorelease(class_createInstance(adder, 0));
    objc_autoreleasePoolPop(outer);
    CHECK_EQUAL(deaths, 3);

    race(2, leave_in_pool);
    CHECK_EQUAL(deaths, 5);

    id pool = SEND(id, objc_getClass("NSAutoreleasePool"), "new");
    SEND(id, new_mortal(), "autorelease");
    CHECK_EQUAL(deaths, 5);
    SEND(void, pool, "drain");
    CHECK_EQUAL(deaths, 6);
}
