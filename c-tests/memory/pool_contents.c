// objrt_copyPoolContents lists what the innermost pool would release.
#include "check.h"

static id autoreleased(void) { return objc_autorelease(SEND(id, objc_getClass("NSObject"), "new")); }

int main(void) {
    unsigned count = 9;
    void *outer = objc_autoreleasePoolPush();
    autoreleased();
    void *inner = objc_autoreleasePoolPush();
    CHECK(!objrt_copyPoolContents(inner, &count) && count == 0);

    id first = autoreleased(), second = autoreleased();
    id *objects = objrt_copyPoolContents(inner, &count);
    CHECK(count == 2 && objects[0] == first && objects[1] == second && !objects[2]);
    CHECK_EQUAL(SEND(long, first, "retainCount"), 1);
    free(objects);
    objc_autoreleasePoolPop(outer);
}
