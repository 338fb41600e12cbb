// One function implements methods of any type, through an invocation.
#include <objc/invocation.h>
#include <objc/objc-exception.h>

#include "check.h"

typedef struct {
    double x, y, z;
    long tag;
} Large;

static void scale(id invocation, void *factor) {
    Large value;
    CHECK(objrt_invocationGetSelector(invocation) == sel_registerName("scaled:"));
    CHECK(objrt_invocationGetArgument(invocation, 2, &value));
    value.z *= *(double *)factor;
    CHECK(objrt_invocationSetReturnValue(invocation, &value));
}

static void halve(id invocation, UNUSED void *context) {
    float value;
    CHECK(objrt_invocationGetArgument(invocation, 2, &value));
    CHECK(objrt_invocationSetReturnValue(invocation, &(long double){value / 2}));
}

static void ignore(UNUSED id invocation, UNUSED void *context) {}

static void throw_target(id invocation, UNUSED void *context) {
    objc_exception_throw(objrt_invocationGetTarget(invocation));
}

static void send_fail(void *object) { SEND(void, object, "fail"); }

static void add(Class cls, const char *name, const char *types, void (*handler)(id, void *),
                void *context) {
    ADD_METHOD(cls, name, objrt_implementationWithHandler(types, handler, context), types);
}

int main(void) {
    double factor = 10;
    Class cls = make_class("NSObject", "Handled");
    add(cls, "scaled:", "{Large=dddq}@:{Large=dddq}", scale, &factor);
    add(cls, "half:", "D@:f", halve, NULL);
    add(cls, "nothing:", "q@:q", ignore, NULL);
    add(cls, "fail", "v@:", throw_target, NULL);
    id object = class_createInstance(cls, 0);

    Large large = ((Large(*)(id, SEL, Large))objc_msgSend_stret)(
        object, sel_registerName("scaled:"), (Large){1, 2, 3, 4});
    CHECK(large.x == 1 && large.y == 2 && large.z == 30 && large.tag == 4);
    CHECK(SEND(long double, object, "half:", 3.0f) == 1.5);
    CHECK_EQUAL(SEND(long, object, "nothing:", 7L), 0);
    CHECK(objrt_try(send_fail, object) == object);
    objc_release(object);
    objc_release(object);

    CHECK(!objrt_implementationWithHandler("{Opaque}@:", ignore, NULL));
    CHECK_ERROR("layout");
}
