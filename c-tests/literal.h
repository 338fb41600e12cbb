// Block literals as clang lays them out, for compilers that have no blocks.
#ifndef LITERAL_H
#define LITERAL_H

#include "check.h"
#include <objc/blocks.h>

enum {
    LITERAL_HAS_HELPERS = 1 << 25,
    LITERAL_IS_GLOBAL = 1 << 28,
    LITERAL_RETURNS_IN_MEMORY = 1 << 29,
    LITERAL_HAS_SIGNATURE = 1 << 30,
};

struct literal {
    void *isa;
    int flags, reserved;
    IMP invoke;
    const void *descriptor;
    long captured;
};

// A stack block that captures one number and has no signature.
static inline struct literal stack_literal(IMP invoke, long captured) {
    static const size_t descriptor[] = {0, sizeof(struct literal)};
    return (struct literal){_NSConcreteStackBlock, 0, 0, invoke, descriptor, captured};
}

#endif
