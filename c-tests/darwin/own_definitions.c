// A portable program may bring its own versions of Darwin's functions, and its own basic types.
#include "threads.h"
#include <Block.h>

typedef int BOOL;
static const BOOL nil = 7;

void *reallocf(__unused void *pointer, __unused size_t size) { return (void *)&nil; }
int pthread_main_np(void) { return 42; }

int main(void) {
    CHECK(reallocf(NULL, 1) == &nil && pthread_main_np() == 42);
#if !__has_feature(objc_arc)
    BOOL captured = 3;
    int (^copy)(void) = Block_copy(^{ return captured; });
    CHECK(copy() == 3);
    Block_release(copy);
#endif
}
