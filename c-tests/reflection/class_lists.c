// The class lists hold each registered class once, and no metaclass.
#include "check.h"

int main(void) {
    int before = objc_getClassList(NULL, 0);
    Class cls = objc_allocateClassPair(Nil, "Listed", 0);
    CHECK_EQUAL(objc_getClassList(NULL, 0), before);
    objc_registerClassPair(cls);

    unsigned count, found = 0;
    Class *list = objc_copyClassList(&count);
    CHECK((int)count == before + 1 && !list[count]);
    for (unsigned i = 0; i < count; i++) {
        CHECK(objc_getClass(class_getName(list[i])) == list[i]);
        found += list[i] == cls;
    }
    CHECK_EQUAL(found, 1);
    free(list);

    Class some[3] = {Nil};
    CHECK(objc_getClassList(some, -1) == before + 1 && !some[0]);
    CHECK(objc_getClassList(some, 2) == before + 1 && some[0] && some[1] && !some[2]);
    objc_disposeClassPair(cls);
    CHECK_EQUAL(objc_getClassList(NULL, 0), before);
}
