// A block laid out by hand, as clang would, so that any C compiler can build the tests.
#ifndef LITERAL_H
#define LITERAL_H

#include <objc/blocks.h>

typedef struct Literal Literal;

typedef struct {
    unsigned long reserved, size;
    void (*copy)(Literal *to, Literal *from);
    void (*dispose)(Literal *block);
    const char *signature;
} LiteralDescriptor;

struct Literal {
    void *isa;
    int flags, reserved;
    IMP invoke;
    const LiteralDescriptor *descriptor;
    void *captured;
};

// How many such blocks are on the heap.
static _Atomic int literal_copies;

static inline void literal_copied(Literal *to, Literal *from) {
    to->captured = from->captured;
    literal_copies++;
}

static inline void literal_disposed(__attribute__((unused)) Literal *block) { literal_copies--; }

enum { LITERAL_HAS_HELPERS = 1 << 25, LITERAL_HAS_SIGNATURE = 1 << 30 };

// A block on the stack, until the end of the enclosing scope. `types` is a string literal.
#define BLOCK(function, types, capture)                                                        \
    ((id) & (Literal){_NSConcreteStackBlock, LITERAL_HAS_HELPERS | LITERAL_HAS_SIGNATURE, 0,   \
                      (IMP)(function), __extension__({                                         \
                          static const LiteralDescriptor descriptor = {                        \
                              0, sizeof(Literal), literal_copied, literal_disposed, types};    \
                          &descriptor;                                                         \
                      }),                                                                      \
                      capture})

#endif
