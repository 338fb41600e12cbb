// Programs for libobjc2 declare these four as returning `size_t`, and so read the whole register.
#include "check.h"
#include <objc/objc-gcc.h>

static size_t widely(int (*function)(const char *), const char *types) {
    size_t (*volatile wide)(const char *) = (size_t(*)(const char *))(void *)function;
    return wide(types);
}

static void check_type(const char *types, size_t size, size_t alignment) {
    CHECK_EQUAL(widely(objc_sizeof_type, types), size);
    CHECK_EQUAL(widely(objc_alignof_type, types), alignment);
    CHECK_EQUAL(widely(objc_aligned_size, types), size);
    CHECK_EQUAL(widely(objc_promoted_size, types), (size + 7) / 8 * 8);
}

// Each kind of type takes its own path, and leaves something else in the register.
int main(void) {
    check_type("c", 1, 1);
    check_type("f", 4, 4);
    check_type("^v", 8, 8);
    check_type("[5s]", 10, 2);
    check_type("{Pair=id}", 16, 8);
    check_type("(Either=ci)", 4, 4);
    check_type("{?=qc[3s]}", 16, 8);
    check_type("{", 0, 0);
}
