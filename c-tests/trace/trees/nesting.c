// Calls are indented, named for the class that defines the method, and shown once each.
#include "check.h"

static long legs(METHOD) { return 4; }
static void rest(METHOD) { SEND(long, self, "legs"); }

static long legs_and_tail(METHOD) {
    struct objc_super super = {self, objc_getClass("Animal")};
    return ((long (*)(struct objc_super *, SEL))objc_msgSendSuper)(&super, _cmd) + 1;
}

int main(void) {
    Class animal = objc_allocateClassPair(objc_getClass("NSObject"), "Animal", 0);
    ADD_METHOD(animal, "legs", legs, "q@:");
    ADD_CLASS_METHOD(animal, "legs", legs, "q@:");
    objc_registerClassPair(animal);
    Class dog = make_class("Animal", "Dog");
    ADD_METHOD(animal, "rest", rest, "v@:");

    id rex = class_createInstance(dog, 0);
    SEND(long, dog, "legs");
    //> +[Animal legs](Dog) = 4
    SEND(long, rex, "legs");
    //> -[Animal legs](<Dog 0x>) = 4
    ADD_METHOD(dog, "legs", legs_and_tail, "q@:");
    SEND(void, rex, "rest");
    //> -[Animal rest](<Dog 0x>)
    //>   -[Dog legs](<Dog 0x>)
    //>     -[Animal legs](<Dog 0x>) = 4
    //>   = 5
    objc_release(rex);
    //> -[NSObject dealloc](<Dog 0x>)

    // The second class is likely to get the first one's address.
    for (int round = 0; round < 2; round++) {
        Class passing = make_class(NULL, round ? "Second" : "First");
        ADD_CLASS_METHOD(passing, "legs", legs, "q@:");
        SEND(long, passing, "legs");
        objc_disposeClassPair(passing);
    }
    //> +[First legs](First) = 4
    //> +[Second legs](Second) = 4
}
