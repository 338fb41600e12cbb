// Usage: stress SECONDS [SEED]. Threads do everything at once, in rounds. After each round every
// object and hook must have ended, and the heap must be no larger than after the first rounds.
// The seed fixes each thread's choices; how the threads interleave is up to the machine.
#include "stress.h"
#include <malloc.h>
#include <time.h>
#include <unistd.h>

enum { THREADS = 6, ACTIONS = 1500, WARM_ROUNDS = 3, HANG_SECONDS = 120, GROWTH = 512 * 1024 };

static _Atomic long actions_done;

static void *work(void *seed) {
    random_state = (uintptr_t)seed;
    for (int i = 0; i < ACTIONS; i++, actions_done++) act();
    return NULL;
}

static void *watch(UNUSED void *argument) {
    for (long seen = -1; seen != actions_done; sleep(HANG_SECONDS)) seen = actions_done;
    fprintf(stderr, "no thread has moved for %d seconds\n", HANG_SECONDS);
    abort();
}

static void run_round(unsigned *seeds) {
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) {
        CHECK(!pthread_create(&threads[i], NULL, work, (void *)(uintptr_t)rand_r(seeds)));
    }
    for (int i = 0; i < THREADS; i++) CHECK(!pthread_join(threads[i], NULL));
    empty_world();
    remove_shared_hooks();
    CHECK_EQUAL(live_objects, 0);
    CHECK_EQUAL(live_hooks, 0);
}

static long heap_in_use(void) {
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

int main(int argc, char **argv) {
    int seconds = argc > 1 ? atoi(argv[1]) : 0;
    if (seconds <= 0) FAIL("usage: %s SECONDS [SEED]", argv[0]);
    unsigned seeds = argc > 2 ? strtoul(argv[2], NULL, 10) : 1;
    printf("seed %u, %s exceptions\n", seeds, send_throws ? "with" : "without");
    fflush(stdout);

    pthread_t watchdog;
    CHECK(!pthread_create(&watchdog, NULL, watch, NULL));
    make_world();
    long rounds = 0, warm = 0, heap = 0;
    for (time_t end = time(NULL) + seconds; rounds <= WARM_ROUNDS || time(NULL) < end;) {
        run_round(&seeds);
        heap = heap_in_use();
        if (++rounds == WARM_ROUNDS) warm = heap;
        if (rounds > WARM_ROUNDS && heap > warm + GROWTH) {
            FAIL("the heap grew from %ld to %ld bytes by round %ld", warm, heap, rounds);
        }
    }
    printf("%ld actions in %ld rounds; heap %ld KiB when warm, %ld KiB at the end\n",
           (long)actions_done, rounds, warm / 1024, heap / 1024);
    pthread_cancel(watchdog);
    pthread_join(watchdog, NULL);
}
