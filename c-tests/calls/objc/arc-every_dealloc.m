// A block hook on every dealloc sees each death, also while a pool drains and as a thread ends.
#import "counted.h"
#include <pthread.h>

static long seen;

static void *fill_a_pool(void *is_drained) {
    void *pool = objc_autoreleasePoolPush();
    for (int i = 0; i < 100; i++) {
        @autoreleasepool {
            UNUSED __autoreleasing id inner = new_counted(1);
        }
        UNUSED __autoreleasing id outer = new_counted(1);
    }
    if (is_drained) objc_autoreleasePoolPop(pool);
    return NULL;
}

static void fill_a_pool_on_a_thread(void *is_drained) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, fill_a_pool, is_drained) && !pthread_join(thread, NULL));
}

int main(void) {
    id note_death = ^(id<AspectInfo> info) {
        __unsafe_unretained id dying = [info instance];
        seen += [dying class] == Counted.class;
    };
    aspect_token_t token = aspect_hookClassWithBlock(NSObject.class, sel_registerName("dealloc"),
                                                     AspectPositionBefore, note_death, NULL);
    fill_a_pool(&seen);
    fill_a_pool_on_a_thread(&seen);
    CHECK_EQUAL(seen, 400);
#ifndef OBJRT_FOUNDATION
    // Debian's Bases crash if a thread ends with more than one pool open.
    fill_a_pool_on_a_thread(NULL);
    CHECK_EQUAL(seen, 600);
#endif
    CHECK(alive == 0 && aspect_remove(token, NULL));
}
