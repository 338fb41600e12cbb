// Objects whose deaths are counted.
#ifndef MORTAL_H
#define MORTAL_H

#include "check.h"
#include <stdatomic.h>

static atomic_long deaths;

// Sends a message of no arguments to the method of the class named `superclass`.
#define SEND_SUPER(type, superclass)                              \
    ((type(*)(struct objc_super *, SEL))objc_msgSendSuper)(       \
        &(struct objc_super){self, objc_getClass(superclass)}, _cmd)

static inline void mortal_dealloc(METHOD) {
    deaths++;
    SEND_SUPER(void, "NSObject");
}

// The first call must come before any thread's.
static inline Class mortal_class(void) {
    static Class cls;
    if (!cls) {
        cls = make_class("NSObject", "Mortal");
        ADD_METHOD(cls, "dealloc", mortal_dealloc, "v@:");
    }
    return cls;
}

static inline id new_mortal(void) {
    return class_createInstance(mortal_class(), 0);
}

static inline size_t retain_count(id object) {
    return SEND(size_t, object, "retainCount");
}

#endif
