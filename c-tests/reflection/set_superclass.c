// A class that is moved under another takes its subclasses and its metaclass with it.
#include "check.h"

static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }

int main(void) {
    Class old = make_class(NULL, "Old"), new = make_class(NULL, "New");
    Class moved = make_class("Old", "Moved"), below = make_class("Moved", "Below");
    ADD_METHOD(old, "which", one, "q@:");
    ADD_METHOD(new, "which", two, "q@:");
    id object = class_createInstance(below, 0);
    CHECK(SEND(long, object, "which") == 1 && SEND(long, below, "which") == 1);

    CHECK(class_setSuperclass(moved, new) == old && class_getSuperclass(moved) == new);
    CHECK(SEND(long, object, "which") == 2 && SEND(long, below, "which") == 2);
    CHECK(class_getSuperclass(objc_getMetaClass("Moved")) == objc_getMetaClass("New"));

    CHECK(!class_setSuperclass(moved, below) && !class_setSuperclass(moved, moved));
    Class twin = objc_duplicateClass(moved, "Twin", 0);
    CHECK(twin && !class_setSuperclass(moved, twin));
    CHECK_ERROR("inherits");
    CHECK(class_getSuperclass(moved) == new);
    objc_disposeClassPair(old);
    CHECK(!objc_getClass("Old") && SEND(long, object, "which") == 2);
    CHECK(object_getClass((id)objc_getMetaClass("Below")) == objc_getMetaClass("New"));
    object_dispose(object);
}
