// A global queue runs several items at once however few CPUs there are, so they can wait for each other.
#include <dispatch/dispatch.h>
#include <pthread.h>

#include "check.h"

enum { ITEMS = 16 };
static pthread_barrier_t meeting;

int main(void) {
    pthread_barrier_init(&meeting, NULL, ITEMS);
    dispatch_group_t group = dispatch_group_create();
    for (int i = 0; i < ITEMS; i++)
        dispatch_group_async(group, dispatch_get_global_queue(0, 0), ^{ pthread_barrier_wait(&meeting); });
    // Left to itself, libdispatch adds one thread each second.
    CHECK(!dispatch_group_wait(group, dispatch_time(DISPATCH_TIME_NOW, 8 * NSEC_PER_SEC)));
}
