// objc_sync_try_enter takes a lock that is free or this thread's, and never waits.
#include "check.h"
#include <objc/objc-internal.h>
#include <objc/objc-sync.h>
#include <pthread.h>

// So many that some share a bucket.
enum { COUNT = 2000 };
static id objects[COUNT];

static void *count_free(UNUSED void *argument) {
    size_t count = 0;
    for (int i = 0; i < COUNT; i++) {
        BOOL is_taken = objc_sync_try_enter(objects[i]);
        CHECK_EQUAL(objc_sync_exit(objects[i]) == OBJC_SYNC_SUCCESS, is_taken);
        count += is_taken;
    }
    return (void *)count;
}

static size_t free_for_others(void) {
    pthread_t thread;
    void *count;
    CHECK(!pthread_create(&thread, NULL, count_free, NULL) && !pthread_join(thread, &count));
    return (size_t)count;
}

int main(void) {
    CHECK(objc_sync_try_enter(nil));
    for (int i = 0; i < COUNT; i++) objects[i] = objc_opt_new(objc_getClass("NSObject"));
    for (int i = 0; i < COUNT; i += 2)
        CHECK(objc_sync_try_enter(objects[i]) && objc_sync_try_enter(objects[i]));
    for (int depth = 2; depth > 0; depth--) {
        CHECK_EQUAL(free_for_others(), COUNT / 2);
        for (int i = 0; i < COUNT; i += 2) CHECK(!objc_sync_exit(objects[i]));
    }
    CHECK_EQUAL(free_for_others(), COUNT);
    for (int i = 0; i < COUNT; i++) objc_release(objects[i]);
}
