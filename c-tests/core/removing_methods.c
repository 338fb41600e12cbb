// A class whose own method is removed inherits the method again, or lacks it. Hooks stay in force.
#include <objc/aspects.h>

#include "check.h"

static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }
static void count(UNUSED aspect_info_t *info, void *calls) { ++*(int *)calls; }

int main(void) {
    Class parent = make_class("NSObject", "Parent"), child = make_class("Parent", "Child");
    SEL number = sel_registerName("number");
    ADD_METHOD(parent, "number", one, "q@:");
    id object = SEND(id, child, "new");
    int calls = 0;

    // A long list of methods has an index, which a removal may leave too short for.
    for (int others = 0; others < 40; others++) {
        ADD_METHOD(child, "number", two, "q@:");
        CHECK_EQUAL(SEND(long, object, "number"), 2);
        Method method = class_getInstanceMethod(child, number);
        CHECK(objrt_removeMethod(child, number));
        CHECK_EQUAL(SEND(long, object, "number"), 1);
        CHECK(method_getImplementation(method) == (IMP)two);

        char name[16];
        snprintf(name, sizeof name, "other%d", others);
        ADD_METHOD(child, name, two, "q@:");
        CHECK_EQUAL(SEND(long, object, "other0") + SEND(long, object, name), 4);
    }
    CHECK(!objrt_removeMethod(child, number));
    CHECK_ERROR("-[Child number]");

    ADD_METHOD(child, "number", two, "q@:");
    CHECK(aspect_hookClass(child, number, AspectPositionBefore, count, &calls, NULL, NULL));
    CHECK_EQUAL(SEND(long, object, "number"), 2);
    CHECK(objrt_removeMethod(child, number));
    CHECK_EQUAL(SEND(long, object, "number"), 1);
    CHECK_EQUAL(calls, 2);

    CHECK(objrt_removeMethod(parent, number));
    CHECK(!class_respondsToSelector(child, number));
    objc_release(object);
}
