// objc_initializeClassPair makes a class in the program's memory, even in that of blocks' classes.
#include "literal.h"
#include <objc/objc-internal.h>

static void *records[6][OBJC_MAX_CLASS_SIZE / sizeof(void *)];
#define RECORD(index) ((Class)records[index])

static long seven(METHOD) { return 7; }
static void never(METHOD) { FAIL("%s was sent", sel_getName(_cmd)); }

static void plain_class(void) {
    Class root = objc_getClass("NSObject");
    Class cls = objc_initializeClassPair(root, "Placed", RECORD(0), RECORD(1));
    CHECK(cls == RECORD(0) && object_getClass((id)cls) == RECORD(1) && !objc_getClass("Placed"));
    CHECK(class_addIvar(cls, "value", 8, 3, "q"));
    ADD_METHOD(cls, "seven", seven, "q@:");
    objc_registerClassPair(cls);
    CHECK(objc_getClass("Placed") == cls && class_getInstanceSize(cls) == 16);

    CHECK(!objc_initializeClassPair(root, "Placed", RECORD(2), RECORD(3)) && !records[2][0]);
    CHECK_ERROR("already exists");
    CHECK(!objc_initializeClassPair(root, "Other", RECORD(0), RECORD(3)));
    CHECK(!objc_initializeClassPair(root, "Other", RECORD(2), RECORD(2)));
    CHECK(!objc_initializeClassPair(RECORD(1), "Other", RECORD(2), RECORD(3)));

    id object = objc_opt_new(cls);
    CHECK_EQUAL(SEND(long, object, "seven"), 7);
    objc_release(object);
    objc_disposeClassPair(cls);
    CHECK(objc_initializeClassPair(Nil, "Placed", RECORD(0), RECORD(1)) == cls);
    CHECK(!class_getSuperclass(cls) && !class_respondsToSelector(cls, sel_registerName("seven")));
}

// The superclass counts as if it had a blocks runtime of its own.
static void classes_of_blocks(void) {
    Class base = make_class(NULL, "Closure");
    ADD_METHOD(base, "seven", seven, "q@:");
    ADD_METHOD(base, "release", never, "v@:");
    ADD_METHOD(base, "dealloc", never, "v@:");
    struct literal literal = stack_literal((IMP)seven, 0);
    CHECK(SEND(id, &literal, "self"));

    Class stack = (Class)_NSConcreteStackBlock, heap = (Class)_NSConcreteMallocBlock;
    CHECK(!objc_initializeClassPair(base, "Closure", stack, RECORD(4)));
    CHECK(objc_getClass("__NSStackBlock__") == stack);
    objc_registerClassPair(objc_initializeClassPair(base, "StackClosure", stack, RECORD(4)));
    objc_registerClassPair(objc_initializeClassPair(base, "HeapClosure", heap, RECORD(5)));
    CHECK(objc_getClass("StackClosure") == stack && !objc_getClass("__NSStackBlock__"));
    CHECK_EQUAL(SEND(long, &literal, "seven"), 7);
    CHECK(!class_respondsToSelector(stack, sel_registerName("self")));

    id copy = Block_copy((void *)&literal), watcher;
    CHECK_TEXT(object_getClassName(copy), "HeapClosure");
    objc_initWeak(&watcher, copy);
    CHECK_EQUAL(SEND(size_t, objc_retain(copy), "retainCount"), 2);
    objc_release(copy);
    Block_release(copy);
    CHECK(!watcher);
}

int main(void) {
    plain_class();
    classes_of_blocks();
}
