// Ivars are read, written and copied as their ownership demands.
#include "mortal.h"

struct holder { Class isa; id strong, weak, unknown, strong_pair[2], weak_pair[2]; };

static Class make_holder(void) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Holder", 0);
    const char *names[] = {"strong", "weak", "unknown"};
    for (int i = 0; i < 3; i++) CHECK(class_addIvar(cls, names[i], 8, 3, "@"));
    CHECK(class_addIvar(cls, "strong_pair", 16, 3, "[2@]"));
    CHECK(class_addIvar(cls, "weak_pair", 16, 3, "[2@]"));
    CHECK(!class_getIvarLayout(cls) && !class_getWeakIvarLayout(cls));
    class_setIvarLayout(cls, (const uint8_t *)"\x01\x22");
    class_setWeakIvarLayout(cls, (const uint8_t *)"\x11\x32");
    objc_registerClassPair(cls);
    class_setIvarLayout(cls, NULL);
    CHECK_TEXT((const char *)class_getIvarLayout(cls), "\x01\x22");
    CHECK_TEXT((const char *)class_getWeakIvarLayout(cls), "\x11\x32");
    return cls;
}

int main(void) {
    Class cls = make_holder();
    Ivar strong = class_getInstanceVariable(cls, "strong");
    Ivar weak = class_getInstanceVariable(cls, "weak");
    Ivar unknown = class_getInstanceVariable(cls, "unknown");
    id holder = class_createInstance(cls, 0), value = new_mortal();
    struct holder *fields = (struct holder *)holder;

    object_setIvar(holder, unknown, value);
    CHECK(fields->unknown == value && retain_count(value) == 1);
    CHECK(object_setInstanceVariable(holder, "unknown", NULL) == unknown && !fields->unknown);
    object_setIvarWithStrongDefault(holder, unknown, value);
    void *found;
    CHECK(object_getInstanceVariable(holder, "unknown", &found) == unknown && found == value);
    CHECK_EQUAL(retain_count(value), 2);
    CHECK(object_setInstanceVariableWithStrongDefault(holder, "unknown", NULL) == unknown);
    CHECK(!object_getInstanceVariable(holder, "none", &found) && !found);

    object_setIvar(holder, strong, value);
    object_setIvarWithStrongDefault(holder, weak, value);
    CHECK_EQUAL(retain_count(value), 2);
    void *pool = objc_autoreleasePoolPush();
    CHECK(object_getIvar(holder, strong) == value && object_getIvar(holder, weak) == value);
    objc_autoreleasePoolPop(pool);

    fields->strong_pair[1] = value; // Takes over our reference.
    objc_storeWeak(&fields->weak_pair[1], value);
    struct holder *copy = (struct holder *)object_copy(holder, 0);
    CHECK_EQUAL(retain_count(value), 4);
    object_setIvar(holder, strong, nil);
    object_setIvar((id)copy, strong, nil);
    objc_storeStrong(&fields->strong_pair[1], nil);
    objc_release(holder); // Its weak ivars must be forgotten before the value dies.
    CHECK(copy->weak == value && copy->weak_pair[1] == value && deaths == 0);
    objc_storeStrong(&copy->strong_pair[1], nil);
    CHECK(!copy->weak && !copy->weak_pair[1] && deaths == 1);
    objc_release((id)copy);
}
