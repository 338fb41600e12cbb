// Making, using and disposing of a class a million times leaves memory flat.
#include "race.h"
#include <malloc.h>

static long answer(METHOD) { return 42; }

static void churn(long rounds) {
    for (long i = 0; i < rounds; i++) {
        char name[32];
        snprintf(name, sizeof name, "Brief%ld", i % 2 ? i : 0);
        Class cls = objc_allocateClassPair(objc_getClass("NSObject"), name, 0);
        CHECK(class_addIvar(cls, name, 8, 3, "q"));
        ADD_METHOD(cls, "answer", answer, "q@:");
        objc_registerClassPair(cls);
        id object = class_createInstance(cls, 0);
        CHECK_EQUAL(SEND(long, object, "answer"), 42);
        object_dispose(object);
        objc_disposeClassPair(cls);
    }
}

static size_t bytes_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

int main(void) {
    churn(100);
    size_t before = bytes_in_use();
    churn(is_native() ? 1000000 : 1000);
    CHECK(bytes_in_use() < before + 16 * 1024);
}
