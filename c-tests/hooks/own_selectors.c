// Each object runs its own hooks for the selector that is sent, however many others it has hooked.
#include "check.h"
#include <objc/aspects.h>

enum { COUNT = 12 };

static long befores, afters;

static long add(METHOD, long a, long b, long c) { return a + b + c; }
static long multiply(METHOD, long a, long b, long c) { return a * b * c; }
static void before(UNUSED aspect_info_t *info, void *number) { befores += (long)number; }
static void after(UNUSED aspect_info_t *info, void *number) { afters += (long)number; }

static const char *name_of(int selector) {
    static char name[32];
    snprintf(name, sizeof name, "m%d:::", selector);
    return name;
}

// Object n has hooks on the first n selectors.
static long number_of(int object, int selector) { return selector < object ? 100 * object + selector : 0; }

static void send_all(id *objects, long result, long from_class) {
    for (int object = 0; object < COUNT; object++) {
        for (int selector = 0; selector < COUNT; selector++) {
            befores = afters = 0;
            CHECK_EQUAL(SEND(long, objects[object], name_of(selector), 2L, 3L, 5L), result);
            CHECK_EQUAL(befores, number_of(object, selector) + from_class);
            CHECK_EQUAL(afters, number_of(object, selector));
        }
    }
}

int main(void) {
    Class cls = make_class("NSObject", "Calculator");
    for (int selector = 0; selector < COUNT; selector++) ADD_METHOD(cls, name_of(selector), add, "q@:qqq");
    id objects[COUNT];
    for (int object = 0; object < COUNT; object++) {
        objects[object] = class_createInstance(cls, 0);
        for (int selector = 0; selector < object; selector++) {
            SEL sel = sel_registerName(name_of(selector));
            void *number = (void *)number_of(object, selector);
            CHECK(aspect_hookObject(objects[object], sel, AspectPositionBefore, before, number, NULL, NULL));
            CHECK(aspect_hookObject(objects[object], sel, AspectPositionAfter, after, number, NULL, NULL));
        }
    }
    send_all(objects, 10, 0);

    for (int selector = 0; selector < COUNT; selector++)
        class_replaceMethod(cls, sel_registerName(name_of(selector)), (IMP)multiply, "q@:qqq");
    send_all(objects, 30, 0);

    CHECK(aspect_hookMatching("-[Calculator m*:::]", AspectPositionBefore, before, (void *)10000, NULL, NULL));
    send_all(objects, 30, 10000);

    for (int object = 0; object < COUNT; object++) objc_release(objects[object]);
}
