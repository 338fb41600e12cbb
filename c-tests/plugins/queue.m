// Blocks are objects, in a plug-in that is linked with libdispatch's blocks runtime.
#include "exceptions/tracked.h"
#include <dispatch/dispatch.h>

static void through_a_queue(void) {
    dispatch_queue_t queue = dispatch_queue_create("plug-in", NULL);
    __block int runs = 0;
    Tracked *captured = [Tracked make];
    id kept = ^{ runs += captured != nil; };
    __weak id watcher = kept;
    CHECK_TEXT(object_getClassName(watcher), "__NSMallocBlock__");
    CHECK_TEXT(object_getClassName([^{} copy]), "__NSGlobalBlock__");
    for (int i = 0; i < 3; i++) dispatch_async(queue, kept);
    dispatch_sync(queue, ^{});
    CHECK_EQUAL(runs, 3);
    dispatch_release(queue);
}

int main(void) {
    RUN(through_a_queue);
    return 0;
}
