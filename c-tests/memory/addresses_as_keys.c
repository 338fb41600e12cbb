// Where a pointer is only a key, the runtime reads nothing through it and keeps nothing for it.
#include "hooks/heap.h"
#include "mortal.h"
#include "race.h"
#include <objc/objc-sync.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MANY = 20000 };
static char *page;
static id doomed;
static atomic_int stage;

static id key(long index) { return (id)(page + 16 * index); }

static void intrude(UNUSED int thread) {
    CHECK_EQUAL(objc_sync_exit(key(7)), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
    // These share their places in the runtime's table with ones that are held.
    for (long i = MANY; i < MANY + 1000; i++) CHECK(!objc_sync_enter(key(i)));
}

static void hold_many(void) {
    for (long i = 0; i < MANY; i++) CHECK(!objc_sync_enter(key(i)) && !objc_sync_enter(key(i / 2)));
    race(1, intrude);
    for (long i = 0; i < MANY; i++) CHECK(!objc_sync_exit(key(i)) && !objc_sync_exit(key(i / 2)));
    for (long i = 0; i < MANY; i++) CHECK(objc_sync_exit(key(i)));
    // The other thread left its own as it ended.
    CHECK(!objc_sync_enter(key(MANY)) && !objc_sync_exit(key(MANY)));
}

static void outlive_the_object(int thread) {
    while (thread == 1 && stage == 0) sched_yield();
    objc_sync_enter(doomed);
    if (thread == 0) {
        stage = 1;
        usleep(20000);
        objc_release(doomed);
        usleep(20000);
        stage = 2;
    }
    CHECK(stage == 2 && deaths == 1 && objc_sync_exit(doomed) == OBJC_SYNC_SUCCESS);
}

int main(void) {
    check_heap_is_counted();
    size_t size = 32 * MANY;
    page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    id weak;
    object_setClass(key(1), mortal_class());
    CHECK(objc_initWeak(&weak, key(1)) == key(1));
    mprotect(page, size, PROT_NONE);
    objc_destroyWeak(&weak);

    id junk[] = {key(1), key(2), (id)1, (id)8, (id)-1};
    for (size_t i = 0; i < sizeof junk / sizeof *junk; i++) {
        CHECK(!objc_sync_enter(junk[i]) && !objc_sync_exit(junk[i]) && objc_sync_exit(junk[i]));
        CHECK(!objc_getAssociatedObject(junk[i], junk[i]));
        CHECK(!imp_getBlock((IMP)junk[i]) && !imp_removeBlock((IMP)junk[i]));
        id owner = class_createInstance(objc_getClass("NSObject"), 0);
        objc_setAssociatedObject(owner, junk[i], junk[i], OBJC_ASSOCIATION_ASSIGN);
        CHECK(objc_getAssociatedObject(owner, junk[i]) == junk[i]);
        objc_release(owner);
    }

    long before = heap_bytes;
    hold_many();
    CHECK(heap_bytes - before < 8192);

    doomed = new_mortal();
    race(2, outlive_the_object);
}
