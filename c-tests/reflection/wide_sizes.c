// Programs for libobjc2 declare these four as returning `size_t`, and so read the whole register.
#include "check.h"
#include <objc/objc-gcc.h>

static size_t widely(int (*function)(const char *), const char *types) {
    size_t (*volatile wide)(const char *) = (size_t(*)(const char *))(void *)function;
    return wide(types);
}

int main(void) {
    const char *types = "{?=qc[3s]}";
    CHECK_EQUAL(widely(objc_sizeof_type, types), 16);
    CHECK_EQUAL(widely(objc_alignof_type, types), 8);
    CHECK_EQUAL(widely(objc_aligned_size, types), 16);
    CHECK_EQUAL(widely(objc_promoted_size, "c"), 8);
    CHECK_EQUAL(widely(objc_sizeof_type, "{"), 0);
}
