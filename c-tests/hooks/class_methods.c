// A hook on the metaclass is on the class method, whatever instance method shares its name.
#include "trail.h"

static double class_value(METHOD, double value) { return value * 2; }
static long instance_value(METHOD, long value) { return value + 1; }

static void check_types(aspect_info_t *info, UNUSED void *context) {
    double value;
    CHECK_TEXT(aspect_getReturnType(info), "d");
    CHECK(aspect_getArgument(info, 2, &value) && value == 1.5);
    note(class_getName((Class)aspect_getInstance(info)));
}

int main(void) {
    Class base = make_class("NSObject", "Base"), derived = make_class("Base", "Derived");
    ADD_CLASS_METHOD(base, "value:", class_value, "d@:d");
    ADD_METHOD(base, "value:", instance_value, "q@:q");
    id object = SEND(id, base, "new");

    aspect_token_t token = hook_class(object_getClass((id)base), "value:", AFTER, check_types, 0);
    CHECK(SEND(double, base, "value:", 1.5) == 3);
    CHECK(SEND(double, derived, "value:", 1.5) == 3);
    CHECK_EQUAL(SEND(long, object, "value:", 1L), 2);
    CHECK_TRAIL("Base Derived");

    // The two sides are not one hierarchy.
    hook_class(derived, "value:", AFTER, note_label, "instance");
    unhook(token);

    // A class is an object too, and then its subclasses are other objects.
    Class meta = object_getClass((id)base);
    hook_object((id)base, "value:", BEFORE, check_types, NULL);
    CHECK(object_getClass((id)base) == meta);
    CHECK(SEND(double, base, "value:", 1.5) == 3);
    CHECK(SEND(double, derived, "value:", 1.5) == 3);
    CHECK_TRAIL("Base");

    // The runtime's short cuts do not go round a hook.
    hook_class(meta, "alloc", BEFORE, note_label, "alloc");
    hook_class(base, "init", BEFORE, note_label, "init");
    objc_release(SEND(id, derived, "new"));
    CHECK_TRAIL("alloc init");
    objc_release(object);
}
