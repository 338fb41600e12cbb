// No way into a pool takes a dying object, which the pool would release after it was freed.
#include "mortal.h"

static void into_every_pool(METHOD) {
    SEND(id, SEND(id, self, "retain"), "autorelease");
    objc_autorelease(objc_retain(self));
    objc_retainAutorelease(self);
    objc_autoreleaseReturnValue(objc_retain(self));
    objc_retainAutoreleaseReturnValue(self);
    objc_release(objc_retainAutoreleasedReturnValue(objc_retainAutoreleaseReturnValue(self)));
    SEND(void, objc_getClass("NSAutoreleasePool"), "addObject:", objc_retain(self));
    deaths++;
    // The memory stays, so that a late release is seen.
    objc_destructInstance(self);
}

static int late_releases;
static void count_late_release(METHOD) { late_releases++; }
static id pass_to_super(METHOD) { return SEND_SUPER(id, "NSObject"); }

// A class with its own count, which only `_isDeallocating` shows.
static int own_count;
static id own_retain(METHOD) { return own_count++, self; }
static BOOL own_is_deallocating(METHOD) { return own_count < 0; }
static void own_release(METHOD) {
    if (own_count-- > 0) return;
    own_count = -1000;
    SEND(void, self, "dealloc");
}
static void ignore_release(METHOD) {
    if (own_count > -500) own_release(self, _cmd);
}

static void die_in_a_pool(id object) {
    void *pool = objc_autoreleasePoolPush();
    deaths = 0;
    objc_release(object);
    CHECK_EQUAL(deaths, 1);
    object_setClass(object, objc_getClass("Dead"));
    objc_autoreleasePoolPop(pool);
    CHECK_EQUAL(late_releases, 0);
}

static void die_and_dispose(Class cls) {
    id object = class_createInstance(cls, 0);
    die_in_a_pool(object);
    object_dispose(object);
}

int main(void) {
    ADD_METHOD(make_class("NSObject", "Dead"), "release", count_late_release, "v@:");
    Class plain = make_class("NSObject", "Plain");
    ADD_METHOD(plain, "dealloc", into_every_pool, "v@:");
    die_and_dispose(plain);

    static void *memory[2];
    die_in_a_pool(objc_constructInstance(plain, memory));

    Class overriding = make_class("Plain", "Overriding");
    ADD_METHOD(overriding, "retain", pass_to_super, "@@:");
    ADD_METHOD(overriding, "autorelease", pass_to_super, "@@:");
    die_and_dispose(overriding);

    Class counting = make_class("Plain", "Counting");
    ADD_METHOD(counting, "retain", own_retain, "@@:");
    ADD_METHOD(counting, "release", ignore_release, "v@:");
    ADD_METHOD(counting, "_isDeallocating", own_is_deallocating, "c@:");
    die_and_dispose(counting);
}
