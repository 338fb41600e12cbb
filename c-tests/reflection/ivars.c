// Ivars are laid out as C would lay them out, and are fixed once the class is registered.
#include "check.h"

int main(void) {
    Class base = objc_allocateClassPair(objc_getClass("NSObject"), "Base", 0);
    CHECK(class_addIvar(base, "flag", 1, 0, "c") && class_addIvar(base, "count", 4, 2, "i"));
    CHECK(class_addIvar(base, "line", 64, 6, "[64c]") && class_addIvar(base, "last", 1, 0, NULL));
    CHECK(!class_addIvar(base, "flag", 1, 0, "c"));
    CHECK_ERROR("flag");
    CHECK(!class_addIvar(base, "huge", (size_t)1 << 32, 0, "c"));
    CHECK(!class_addIvar(base, "askew", 1, 200, "c"));
    CHECK(!class_addIvar(object_getClass((id)base), "shared", 1, 0, "c"));
    objc_registerClassPair(base);
    CHECK(!class_addIvar(base, "late", 1, 0, "c"));
    CHECK_ERROR("registered");
    CHECK_EQUAL(class_getInstanceSize(base), 136);

    const char *names[] = {"flag", "count", "line", "last"}, *types[] = {"c", "i", "[64c]", ""};
    ptrdiff_t offsets[] = {8, 12, 64, 128};
    unsigned count;
    Ivar *list = class_copyIvarList(base, &count);
    CHECK(count == 4 && !list[4]);
    for (int i = 0; i < 4; i++) {
        CHECK_TEXT(ivar_getName(list[i]), names[i]);
        CHECK_TEXT(ivar_getTypeEncoding(list[i]), types[i]);
        CHECK_EQUAL(ivar_getOffset(list[i]), offsets[i]);
    }

    Class derived = make_class("Base", "Derived");
    CHECK(class_getInstanceVariable(derived, "count") == list[1]);
    CHECK(!class_copyIvarList(derived, &count) && count == 0);
    CHECK(!class_getInstanceVariable(derived, "none") && !class_getClassVariable(base, "flag"));
    CHECK_TEXT(ivar_getTypeEncoding(class_getClassVariable(derived, "isa")), "#");
    id object = class_createInstance(derived, 0);
    CHECK_EQUAL((uintptr_t)object % 64, 0);
    objc_release(object);
    free(list);

    // Any number of ivars may have no name.
    Class padded = objc_allocateClassPair(Nil, "Padded", 0);
    CHECK(class_addIvar(padded, NULL, 8, 3, "q") && class_addIvar(padded, "", 8, 3, "q"));
    list = class_copyIvarList(padded, &count);
    CHECK(count == 2 && !ivar_getName(list[0]) && !ivar_getName(list[1]));
    CHECK(!class_getInstanceVariable(padded, "") && class_getInstanceSize(padded) == 24);
    free(list);

    // An instance fixes the size, also one in the caller's memory.
    void *memory[3] = {0};
    id in_place = objc_constructInstance(padded, memory);
    CHECK(in_place && !class_addIvar(padded, "late", 8, 3, "q"));
    CHECK_ERROR("has instances");
    objc_destructInstance(in_place);
}
