// Compiled blocks share their __block variables, and keep them and each other after the scope ends.
#include "check.h"
#include <objc/blocks.h>

typedef long (^Counter)(void);

static void make_counters(long step, Counter *up, Counter *peek) {
    __block long total = 100;
    Counter add = ^{ return total += step; };
    *up = Block_copy(^{ return add(); });
    *peek = Block_copy(^{ return total; });
    total = 0;
}

int main(void) {
    Counter up, peek, constant = ^{ return 1L; };
    make_counters(5, &up, &peek);
    CHECK(up() == 5 && up() == 10);
    Block_release(up);
    CHECK_EQUAL(peek(), 10);
    CHECK_TEXT(_Block_signature(peek), "q8@?0");
    CHECK_TEXT(object_getClassName((id)peek), "__NSMallocBlock__");
    Block_release(peek);
    CHECK(Block_copy(constant) == constant);
}
