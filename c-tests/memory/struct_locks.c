// An atomic copy between two variables that share a lock leaves that lock free for other threads.
#include "race.h"
#include <objc/accessors.h>
#include <unistd.h>

static long variable = 7;

static void copy_long(void *dest, const void *src) { *(long *)dest = *(const long *)src; }

static void read_elsewhere(UNUSED int thread) {
    long as_struct = 0, as_cxx = 0;
    objc_getPropertyStruct(&as_struct, &variable, sizeof variable, YES, NO);
    objc_getCppObjectAtomic(&as_cxx, &variable, copy_long);
    CHECK(as_struct == 7 && as_cxx == 7);
}

int main(void) {
    objc_copyStruct(&variable, &variable, sizeof variable, YES, NO);
    objc_copyCppObjectAtomic(&variable, &variable, copy_long);
    alarm(60);
    race(1, read_elsewhere);
}
