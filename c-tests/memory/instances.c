// objrt_copyInstances finds the live instances of a class and its subclasses, and no other.
#include "mortal.h"
#include <objc/aspects.h>

// How many there are. `wanted` must be among them, unless it is nil.
static unsigned count_instances(Class cls, id wanted) {
    unsigned count = 99, matches = 0;
    id *found = objrt_copyInstances(cls, &count);
    CHECK(count ? !found[count] : !found);
    for (unsigned i = 0; i < count; i++) {
        matches += found[i] == wanted;
        objc_release(found[i]);
    }
    free(found);
    CHECK_EQUAL(matches, wanted != nil);
    return count;
}

static void ignore(UNUSED aspect_info_t *info, UNUSED void *context) {}

static void finds_subclasses_and_hooked_objects(void) {
    Class parent = make_class("Mortal", "Parent"), child = make_class("Parent", "Child");
    Class wide = objc_allocateClassPair(parent, "Wide", 0);
    CHECK(class_addIvar(wide, "lanes", 64, 6, "[64c]"));
    objc_registerClassPair(wide);
    CHECK_EQUAL(count_instances(parent, nil), 0);

    id objects[] = {class_createInstance(parent, 0), class_createInstance(child, 1 << 20),
                    class_createInstance(wide, 0), nil, new_mortal()};
    objects[3] = object_copy(objects[0], 0);
    CHECK(aspect_hookObject(objects[1], sel_registerName("hash"), AspectPositionBefore, ignore, NULL, NULL, NULL));
    for (int i = 0; i < 4; i++) CHECK_EQUAL(count_instances(parent, objects[i]), 4);
    CHECK_EQUAL(count_instances(child, objects[1]), 1);
    CHECK_EQUAL(count_instances(object_getClass((id)parent), nil), 0);

    id *found = objrt_copyInstances(wide, NULL);
    CHECK_EQUAL(retain_count(objects[2]), 2);
    for (int i = 0; i < 5; i++) objc_release(objects[i]);
    CHECK_EQUAL(deaths, 4);
    objc_release(found[0]);
    free(found);
    CHECK_EQUAL(count_instances(mortal_class(), nil), 0);
}

static id construct(METHOD) {
    CHECK_EQUAL(count_instances(object_getClass(self), nil), 0);
    return self;
}

static void dealloc(METHOD) {
    CHECK_EQUAL(count_instances(object_getClass(self), nil), 0);
    SEND_SUPER(void, "Mortal");
}

static void leaves_out_the_unborn_and_the_dying(void) {
    Class cls = make_class("Mortal", "Brief");
    ADD_METHOD(cls, ".cxx_construct", construct, "@@:");
    ADD_METHOD(cls, "dealloc", dealloc, "v@:");
    id object = class_createInstance(cls, 0);
    CHECK_EQUAL(count_instances(cls, object), 1);
    CHECK_EQUAL(retain_count(object), 1);
    objc_release(object);
}

static long own_count;
static id own_retain(METHOD) { return own_count++, self; }
static size_t own_retain_count(METHOD) { return own_count; }
static void own_release(METHOD) {
    if (!--own_count) SEND(void, self, "dealloc");
}

static void respects_a_count_of_the_objects_own(void) {
    Class cls = make_class("Mortal", "Thrifty");
    ADD_METHOD(cls, "retain", own_retain, "@@:");
    ADD_METHOD(cls, "release", own_release, "v@:");
    ADD_METHOD(cls, "retainCount", own_retain_count, "Q@:");
    ADD_METHOD(cls, "dealloc", dealloc, "v@:");
    id object = class_createInstance(cls, 0);
    own_count = 1, deaths = 0;
    CHECK_EQUAL(count_instances(cls, object), 1);
    CHECK(own_count == 1 && !deaths);
    objc_release(object);
    CHECK_EQUAL(deaths, 1);
}

static void keeps_the_class_of_what_it_found(void) {
    Class cls = make_class("Mortal", "Passing");
    id object = class_createInstance(cls, 0), *found = objrt_copyInstances(mortal_class(), NULL);
    objc_release(object);
    objc_disposeClassPair(cls);
    CHECK_TEXT(object_getClassName(found[0]), "Passing");
    deaths = 0;
    objc_release(found[0]);
    CHECK_EQUAL(deaths, 1);
    free(found);
}

static void leaves_out_pools(void) {
    id pool = SEND(id, objc_getClass("NSAutoreleasePool"), "new");
    CHECK_EQUAL(count_instances(object_getClass(pool), nil), 0);
    SEND(void, pool, "drain");
}

int main(void) {
    mortal_class();
    finds_subclasses_and_hooked_objects();
    leaves_out_the_unborn_and_the_dying();
    respects_a_count_of_the_objects_own();
    keeps_the_class_of_what_it_found();
    leaves_out_pools();
    CHECK_EQUAL(count_instances(Nil, nil), 0);
    CHECK_ERROR("class is NULL");
}
