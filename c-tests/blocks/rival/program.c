// objrt's blocks runtime is the one in force, even if another comes first in the link order.
#include "check.h"
#include <objc/blocks.h>

static void expect_no_writable_code(void) {
    char line[512];
    FILE *maps = fopen("/proc/self/maps", "r");
    while (fgets(line, sizeof line, maps)) CHECK(!strstr(line, " rwx") || !strstr(line, "rival.so"));
    fclose(maps);
}

int main(void) {
    __block int calls = 0;
    int (^on_stack)(void) = ^{ return ++calls; };
    CHECK_TEXT(object_getClassName((id)on_stack), "__NSStackBlock__");
    int (^copied)(void) = _Block_copy(on_stack);
    CHECK_TEXT(object_getClassName((id)copied), "__NSMallocBlock__");
    CHECK(copied() == 1 && on_stack() == 2);
    _Block_release(copied);
    expect_no_writable_code();
    return 0;
}
