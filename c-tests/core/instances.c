// Instances start zeroed and aligned, and can be copied, given another class or built in place.
#include "check.h"

static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }

int main(void) {
    Class first = objc_allocateClassPair(Nil, "First", 0);
    CHECK(class_addIvar(first, "number", sizeof(long), 3, "q"));
    objc_registerClassPair(first);
    Class second = make_class("First", "Second");
    ADD_METHOD(first, "which", one, "q@:");
    ADD_METHOD(second, "which", two, "q@:");

    id object = class_createInstance(first, 24);
    long *words = (long *)object;
    CHECK(object->isa == first && object_getClass(object) == first && !object_isClass(object));
    CHECK_EQUAL((uintptr_t)object % 16, 0);
    CHECK(object_getIndexedIvars(object) == words + 2);
    CHECK(!words[1] && !words[2] && !words[3] && !words[4]);
    words[1] = 5, words[4] = 6;

    id copies[] = {object_copy(object, 24), object_copyFromZone(object, 24, NULL)};
    for (int i = 0; i < 2; i++) {
        CHECK(copies[i] != object && !memcmp(copies[i], object, 40));
        CHECK(!object_dispose(copies[i]));
    }

    CHECK_EQUAL(SEND(long, object, "which"), 1);
    CHECK(object_setClass(object, second) == first);
    CHECK_EQUAL(SEND(long, object, "which"), 2);
    CHECK(!object_setClass(object, Nil));
    CHECK_TEXT(object_getClassName(object), "Second");
    objc_release(object); // With no dealloc method, it is disposed of.

    object = class_createInstanceFromZone(second, 0, NULL);
    CHECK_EQUAL(SEND(long, object, "which"), 2);
    object_dispose(object);

    void *bytes = calloc(1, class_getInstanceSize(first));
    id placed = objc_constructInstance(first, bytes), weak;
    CHECK(placed == bytes && SEND(long, placed, "which") == 1);
    objc_release(objc_retain(placed));
    CHECK(objc_initWeak(&weak, placed) == placed);
    CHECK(objc_destructInstance(placed) == bytes && !weak);
    free(bytes);

    CHECK(!class_createInstance(first, (size_t)1 << 60));
    CHECK_ERROR("no memory");
    CHECK(!class_createInstance(Nil, 0) && !objc_constructInstance(first, NULL));
}
