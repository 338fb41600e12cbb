// Threads that start together, and loops that are shorter under an emulator or a checker.
#ifndef RACE_H
#define RACE_H

#include "check.h"
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

static inline bool is_native(void) {
    const char *wrapper = getenv("RUN");
    return !wrapper || !*wrapper;
}

static inline long scaled(long rounds) {
    return is_native() ? rounds : rounds / 100 + 1;
}

struct racer {
    pthread_t thread;
    pthread_barrier_t *start;
    void (*body)(int index);
    int index;
};

static inline void *run_racer(void *argument) {
    struct racer *racer = argument;
    pthread_barrier_wait(racer->start);
    racer->body(racer->index);
    return NULL;
}

// Runs body(0) to body(count - 1), each on a new thread, and waits for them to end.
static inline void race(int count, void (*body)(int index)) {
    struct racer racers[count];
    pthread_barrier_t start;
    pthread_barrier_init(&start, NULL, count);
    for (int i = 0; i < count; i++) {
        racers[i] = (struct racer){.start = &start, .body = body, .index = i};
        CHECK(pthread_create(&racers[i].thread, NULL, run_racer, &racers[i]) == 0);
    }
    for (int i = 0; i < count; i++) pthread_join(racers[i].thread, NULL);
    pthread_barrier_destroy(&start);
}

#endif
