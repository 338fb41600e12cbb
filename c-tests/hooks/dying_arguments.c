// An invocation does not retain an object that is being deallocated, since its pool outlives that.
#include "trail.h"

static id witness;
static int retains;

static void greet(METHOD, UNUSED id other) {}

static id count_retain(id self, SEL sel) {
    retains++;
    return ((id (*)(id, SEL))class_getMethodImplementation(objc_getClass("NSObject"), sel))(self, sel);
}

static void dealloc(id self, UNUSED SEL sel) {
    SEND(void, self, "greet:", witness);
    SEND(void, witness, "greet:", self);
    object_dispose(self);
}

static void retain_arguments(aspect_info_t *info, UNUSED void *context) {
    objrt_invocationRetainArguments(aspect_getInvocation(info));
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "greet:", greet, "v@:@");
    ADD_METHOD(cls, "retain", count_retain, "@@:");
    ADD_METHOD(cls, "dealloc", dealloc, "v@:");
    hook_class(cls, "greet:", BEFORE, retain_arguments, NULL);
    hook_class(cls, "dealloc", BEFORE, retain_arguments, NULL);
    witness = SEND(id, cls, "new");

    void *pool = objc_autoreleasePoolPush();
    objc_release(SEND(id, cls, "new"));
    CHECK_EQUAL(retains, 2);  // The witness, as an argument and as a target.
    objc_autoreleasePoolPop(pool);
    CHECK_EQUAL(SEND(unsigned long, witness, "retainCount"), 1);
}
