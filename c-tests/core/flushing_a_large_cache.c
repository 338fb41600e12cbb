// A cache that was once large forgets everything when it is flushed, however much or little it has
// learnt since the last time.
#include "check.h"

enum { COUNT = 2000 };

static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }

int main(void) {
    static SEL selectors[COUNT];
    Class parents[] = {make_class("NSObject", "One"), make_class("NSObject", "Two")};
    for (int i = 0; i < COUNT; i++) {
        char name[24];
        sprintf(name, "method%d", i);
        selectors[i] = sel_registerName(name);
        ADD_METHOD(parents[0], name, one, "q@:");
        ADD_METHOD(parents[1], name, two, "q@:");
    }
    Class child = make_class("One", "Child");
    id object = class_createInstance(child, 0);
    for (int round = 0, sends = COUNT; sends > 0; round++, sends -= 1 + sends / 300 * 100) {
        for (int i = 0; i < sends; i++)
            CHECK_EQUAL(((long (*)(id, SEL))objc_msgSend)(object, selectors[i]), 1 + round % 2);
        class_setSuperclass(child, parents[(round + 1) % 2]);
    }
    objc_release(object);
}
