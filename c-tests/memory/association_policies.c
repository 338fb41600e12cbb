// Each policy holds its value as Apple's does, on instances and on classes.
#include "mortal.h"

static char key, keys[100];

static id copy_with_zone(METHOD, UNUSED void *zone) { return new_mortal(); }

static void holds(id owner, objc_AssociationPolicy policy, bool retains, bool copies, bool atomic) {
    id value = new_mortal();
    objc_setAssociatedObject(owner, &key, value, policy);
    CHECK_EQUAL(retain_count(value), 1 + retains);
    void *pool = objc_autoreleasePoolPush();
    id got = objc_getAssociatedObject(owner, &key);
    CHECK(got && (got != value) == copies);

    // What an atomic getter gave outlives its replacement, until the pool is popped.
    deaths = 0;
    objc_release(value);
    objc_setAssociatedObject(owner, &key, nil, policy);
    CHECK(!objc_getAssociatedObject(owner, &key));
    CHECK_EQUAL(deaths, 1 + copies - atomic);
    objc_autoreleasePoolPop(pool);
    CHECK_EQUAL(deaths, 1 + copies);
}

static void fill(id owner) {
    id values[100];
    for (int i = 0; i < 100; i++) {
        values[i] = new_mortal();
        objc_setAssociatedObject(owner, &keys[i], values[i], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        objc_release(values[i]);
    }
    for (int i = 0; i < 100; i++) CHECK(objc_getAssociatedObject(owner, &keys[i]) == values[i]);
}

int main(void) {
    ADD_METHOD(mortal_class(), "copyWithZone:", copy_with_zone, "@@:^v");
    Class cls = make_class("NSObject", "Owner");
    id owners[] = {class_createInstance(cls, 0), (id)cls};
    for (int i = 0; i < 2; i++) {
        holds(owners[i], OBJC_ASSOCIATION_ASSIGN, false, false, false);
        holds(owners[i], OBJC_ASSOCIATION_RETAIN_NONATOMIC, true, false, false);
        holds(owners[i], OBJC_ASSOCIATION_COPY_NONATOMIC, false, true, false);
        holds(owners[i], OBJC_ASSOCIATION_RETAIN, true, false, true);
        holds(owners[i], OBJC_ASSOCIATION_COPY, false, true, true);
        objc_setAssociatedObject(owners[i], NULL, (id)cls, OBJC_ASSOCIATION_ASSIGN);
        objc_setAssociatedObject(owners[i], NULL, owners[0], 2);
        CHECK_ERROR("policy");
        CHECK(objc_getAssociatedObject(owners[i], NULL) == (id)cls);

        deaths = 0;
        fill(owners[i]);
        objc_removeAssociatedObjects(owners[i]);
        CHECK(deaths == 100 && !objc_getAssociatedObject(owners[i], NULL));
        fill(owners[i]);
        fill(owners[i]);
        CHECK_EQUAL(deaths, 200);
        if (i == 0) objc_release(owners[i]);
        else objc_disposeClassPair(cls);
        CHECK_EQUAL(deaths, 300);
    }
}
