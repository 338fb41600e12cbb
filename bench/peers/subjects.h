// The selectors, classes, objects and blocks that the timed work uses.
#ifndef SUBJECTS_H
#define SUBJECTS_H

#include "peer.h"

typedef long (*Step)(id, SEL, long);
typedef id (*Get)(id, SEL);
typedef void (*Put)(id, SEL, const void *);
#define STEP_TYPES "q24@0:8q16"

long up(id self, SEL sel, long value);
long down(id self, SEL sel, long value);

static inline SEL named(const char *name) { return peer.sel_registerName(name); }
SEL nth_selector(long index);

// A registered subclass that has the selectors `first`, `first + stride` and so on.
Class subclass(Class superclass, long first, long stride, int methods);

enum { FIELD_COUNT = 8 };
extern const char *const FIELDS[FIELD_COUNT];

// A registered class with an object ivar for each of FIELDS, named with an underscore in front.
Class class_with_ivars(void);

id instance(Class cls);

// An object of a new class, which has been sent its one method: `up`, as the first selector.
id stepper(void);

// A block that takes an object and a number, and adds to the number.
struct adder {
    void *isa;
    int flags, reserved;
    long (*invoke)(struct adder *, id, long);
    const void *descriptor;
    long addend;
};

struct adder adder_on_stack(long addend);

// Frees a list or a string, and gives whether there was one.
static inline bool freed(void *copy) {
    bool was_given = copy != NULL;
    free(copy);
    return was_given;
}

#endif
