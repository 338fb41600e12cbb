// Asking a class about many selectors that it lacks costs it little memory, and loses no method.
#include "hooks/heap.h"

enum { SELECTORS = 20000 };

static long answer(METHOD) { return 42; }

int main(void) {
    static SEL selectors[SELECTORS];
    Class cls = make_class("NSObject", "Asked");
    for (int i = 0; i < SELECTORS; i++) {
        char name[16];
        snprintf(name, sizeof name, "name%d", i);
        selectors[i] = sel_registerName(name);
        if (i % 1000 == 0) ADD_METHOD(cls, name, answer, "q@:");
    }
    SEND(Class, cls, "class");

    check_heap_is_counted();
    long before = heap_bytes;
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < SELECTORS; i++)
            CHECK_EQUAL(class_respondsToSelector(cls, selectors[i]), i % 1000 == 0);
    CHECK(heap_bytes - before < SELECTORS);

    CHECK(class_addMethod(cls, selectors[SELECTORS - 1], (IMP)answer, "q@:"));
    CHECK(class_respondsToSelector(cls, selectors[SELECTORS - 1]));
}
