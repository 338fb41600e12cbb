// After objrt_stopWatchingObjects no birth or death is reported, and another watch can begin.
#include "check.h"

static Class count(UNUSED id object, UNUSED Class from, UNUSED Class to, void *total) {
    ++*(int *)total;
    return Nil;
}

int main(void) {
    Class cls = make_class("NSObject", "Watched");
    int totals[2] = {0};
    for (int i = 0; i < 2; i++) {
        CHECK(objrt_watchObjects(count, &totals[i]));
        objc_release(class_createInstance(cls, 0));
        objrt_stopWatchingObjects();
        objc_release(class_createInstance(cls, 0));
    }
    CHECK(totals[0] == 2 && totals[1] == 2);
}
