// pthread_exit and cancellation run @finally and leave hooks, +initialize and locks usable.
#include "tracked.h"
#include <pthread.h>
#include <unistd.h>

static void (*leave)(void);
static int finished, released;

static void by_exit(void) { pthread_exit(&finished); }

static void by_cancellation(void) {
    pthread_cancel(pthread_self());
    for (;;) pause();
}

@interface Job : Tracked
@end
@implementation Job
- (void)run {
    @try {
        @synchronized([Job class]) {
            leave();
        }
    } @catch (id object) {
        FAIL("it is not an object");
    } @finally {
        finished++;
    }
}
@end

@interface Quitter : NSObject
@end
@implementation Quitter
+ (void)initialize { by_exit(); }
+ (int)answer { return 42; }
@end

static void call_original(aspect_info_t *info, UNUSED void *context) {
    aspect_invokeOriginal(info);
}

static void count_release(UNUSED void *context) { released++; }

static void *run_job(UNUSED void *argument) {
    @autoreleasepool {
        @try {
            [[Job make] run];
        } @finally {
            finished++;
        }
    }
    FAIL("the thread went on");
}

static void *ask_quitter(UNUSED void *argument) {
    FAIL("the thread went on, with %d", [Quitter answer]);
}

static void *result_of(void *(*body)(void *)) {
    pthread_t thread;
    void *result;
    CHECK(!pthread_create(&thread, NULL, body, NULL) && !pthread_join(thread, &result));
    return result;
}

#ifndef __cplusplus
static void *try_to_stay(UNUSED void *argument) {
    @try {
        leave();
    } @catch (...) {
        finished++;
    }
    FAIL("the thread went on");
}
#endif

int main(void) {
    aspect_token_t token = aspect_hookClass([Job class], @selector(run), AspectPositionInstead,
                                            call_original, NULL, count_release, NULL);
    leave = by_exit;
    CHECK(result_of(run_job) == &finished);
    leave = by_cancellation;
    CHECK(result_of(run_job) == PTHREAD_CANCELED);
    CHECK_EQUAL(finished, 4);
    CHECK_EQUAL(alive, 0);
    CHECK(aspect_remove(token, NULL));
    CHECK_EQUAL(released, 1);

    CHECK(result_of(ask_quitter) == &finished);
    CHECK_EQUAL([Quitter answer], 42);
#ifndef __cplusplus
    CHECK(result_of(try_to_stay) == PTHREAD_CANCELED);
    CHECK_EQUAL(finished, 5);
#endif
}
