// Each object is a block of malloc's own, so one that is left alive keeps no other's memory. With an
// argument, this only reads a freed one.
#import <Foundation/Foundation.h>
#include <malloc.h>

#include "check.h"

enum { COUNT = 20000, SPACING = 40, EXTRA = 40 };

int main(int argc, char **argv) {
    static id objects[COUNT];
    [[NSObject new] release];
    size_t before = mallinfo2().uordblks;
    for (int i = 0; i < COUNT; i++) objects[i] = class_createInstance(NSObject.class, EXTRA);
    size_t burst = mallinfo2().uordblks - before;
    for (int i = 0; i < COUNT; i++)
        if (i % SPACING) [objects[i] release];
    if (argc > 1) return *((volatile char *)objects[1] + sizeof(Class));
    CHECK(burst > COUNT * EXTRA);
    CHECK(mallinfo2().uordblks < before + 2 * burst / SPACING);
}
