// An object's lock is recursive, excludes other threads, and is left only by its holder.
#include "mortal.h"
#include "race.h"
#include <objc/objc-sync.h>

static id guard;
static long total, rounds;

static void add(UNUSED int thread) {
    for (long i = 0; i < rounds; i++) {
        CHECK(objc_sync_enter(guard) == OBJC_SYNC_SUCCESS && !objc_sync_enter(guard));
        long seen = total;
        CHECK(objc_sync_exit(guard) == OBJC_SYNC_SUCCESS);
        if (i % 512 == 0) sched_yield();
        total = seen + 1;
        CHECK(objc_sync_exit(guard) == OBJC_SYNC_SUCCESS);
    }
}

static void intrude(UNUSED int thread) {
    CHECK_EQUAL(objc_sync_exit(guard), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

int main(void) {
    rounds = scaled(20000);
    id guards[] = {(id)mortal_class(), new_mortal()};
    for (int i = 0; i < 2; i++) {
        guard = guards[i];
        total = 0;
        race(3, add);
        CHECK_EQUAL(total, 3 * rounds);
    }
    CHECK_EQUAL(objc_sync_exit(guard), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
    objc_sync_enter(guard);
    race(1, intrude);
    objc_release(guard);
    CHECK(deaths == 1 && objc_sync_exit(guard) == OBJC_SYNC_SUCCESS);
    CHECK(objc_sync_enter(nil) == OBJC_SYNC_SUCCESS && objc_sync_exit(nil) == OBJC_SYNC_SUCCESS);
}
