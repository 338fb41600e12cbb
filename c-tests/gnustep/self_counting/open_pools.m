// The pools that a thread leaves open are emptied as it ends, however many they are.
#include "../counter.h"
#include <pthread.h>

static void *leave_open(void *depth) {
    for (intptr_t i = 0; i < (intptr_t)depth; i++) {
        objc_autoreleasePoolPush();
        [[Counter new] autorelease];
    }
    return NULL;
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    for (intptr_t depth = 1; depth <= 4; depth++) {
        pthread_t thread;
        deaths = 0;
        pthread_create(&thread, NULL, leave_open, (void *)depth);
        pthread_join(thread, NULL);
        EXPECT(deaths == depth);
    }
    [pool release];
    return 0;
}
