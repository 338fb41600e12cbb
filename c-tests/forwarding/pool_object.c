// NSAutoreleasePool nests with the pools of the C API, and an outer pool drains those inside it.
#include "check.h"

static id new_pool(void) { return SEND(id, objc_getClass("NSAutoreleasePool"), "new"); }

int main(void) {
    id object = SEND(id, objc_getClass("NSObject"), "new");
#define CHECK_PENDING(count) CHECK_EQUAL(SEND(size_t, object, "retainCount"), 1 + count)

    id outer = new_pool();
    SEND(id, objc_retain(object), "autorelease");
    id inner = new_pool();
    SEND(void, objc_getClass("NSAutoreleasePool"), "addObject:", objc_retain(object));
    CHECK_PENDING(2);
    SEND(void, inner, "drain");
    CHECK_PENDING(1);

    objc_autoreleasePoolPush();
    new_pool();
    objc_autorelease(objc_retain(object));
    SEND(id, outer, "retain");
    CHECK_ERROR("cannot be retained");
    objc_release(outer);
    CHECK_PENDING(0);
    objc_release(object);
}
