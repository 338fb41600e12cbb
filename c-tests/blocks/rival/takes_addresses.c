// Without PIE, a function whose address the program takes has its address in the program.
#include "check.h"
#include <objc/blocks.h>

int main(void) {
    void *(*volatile copy)(const void *) = _Block_copy;
    void (*volatile assign)(void *, const void *, int) = _Block_object_assign;
    int answer = 42;
    int (^copied)(void) = copy(^{ return answer; });
    void *field;
    assign(&field, copied, 7);
    CHECK(copied() == 42 && SEND(size_t, field, "retainCount") == 2);
    _Block_release(field);
    _Block_release(copied);
}
