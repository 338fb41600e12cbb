// objc_enumerateClasses filters by image, prefix, protocol and superclass, and can be stopped.
#include "literal.h"
#include <dlfcn.h>

static int visits;

static void visit(struct literal *block, Class cls, BOOL *stop) {
    CHECK(objc_getClass(class_getName(cls)) == cls);
    *stop = ++visits == block->captured;
}

static int count(const void *image, const char *prefix, Protocol *protocol, Class above, int most) {
    struct literal block = stack_literal((IMP)visit, most);
    visits = 0;
    objc_enumerateClasses(image, prefix, protocol, above, &block);
    return visits;
}

int main(void) {
    Protocol *tame = objc_allocateProtocol("Tame");
    objc_registerProtocol(tame);
    Class animal = make_class("NSObject", "ZooAnimal");
    class_addProtocol(make_class("ZooAnimal", "ZooGoat"), tame);
    make_class("ZooGoat", "Kid");
    make_class(NULL, "Fence");

    CHECK_EQUAL(count(OBJC_DYNAMIC_CLASSES, NULL, NULL, Nil, 0), 4);
    CHECK_EQUAL(count(OBJC_DYNAMIC_CLASSES, NULL, NULL, Nil, 3), 3);
    CHECK_EQUAL(count(OBJC_DYNAMIC_CLASSES, "Zoo", NULL, Nil, 0), 2);
    CHECK_EQUAL(count(OBJC_DYNAMIC_CLASSES, NULL, NULL, animal, 0), 2);
    CHECK_EQUAL(count(OBJC_DYNAMIC_CLASSES, NULL, tame, Nil, 0), 2);
    CHECK_EQUAL(count(OBJC_DYNAMIC_CLASSES, "Zoo", tame, animal, 0), 1);

    // This program has no compiled classes; the library has.
    CHECK_EQUAL(count(NULL, NULL, NULL, Nil, 0), 0);
    void *library = dlopen("libobjrt.so.0", RTLD_NOW | RTLD_NOLOAD);
    CHECK(library);
    CHECK_EQUAL(count(library, "NSObject", NULL, Nil, 0), 1);
    CHECK_EQUAL(count(library, "Zoo", NULL, Nil, 0), 0);
}
