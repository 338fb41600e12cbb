// dispatch_once runs its code once, and no caller returns before that has ended.
#include "threads.h"
#include <dispatch/dispatch.h>

static int slow_runs;
static dispatch_once_t predicates[ROUNDS];
static int runs[ROUNDS];

static void count_run(void *count) { ++*(int *)count; }

static void *ask(__unused void *argument) {
    static dispatch_once_t once;
    errno = EDOM;
    dispatch_once(&once, ^{
        usleep(50000);
        slow_runs++;
    });
    CHECK(slow_runs == 1 && errno == EDOM && once == ~0L);

    for (int i = 0; i < ROUNDS; i++) {
        dispatch_once_f(&predicates[i], &runs[i], count_run);
        CHECK(runs[i] == 1);
    }
    return NULL;
}

static void recurse(void) {
    static dispatch_once_t once;
    dispatch_once(&once, ^{ recurse(); });
}

int main(void) {
#ifndef DISPATCH_API_VERSION
    CHECK(aborts_with(recurse, "dispatch_once: called again"));
#else
    (void)recurse;
#endif
    on_threads(THREADS, ask);

    // Predicates nest, and one that is zeroed runs again, as tests of singletons expect.
    static dispatch_once_t outer, inner;
    __block int depth = 0;
    for (int i = 0; i < 2; i++, outer = 0) {
        dispatch_once(&outer, ^{
            depth += 10;
            dispatch_once(&inner, ^{ depth++; });
        });
    }
    CHECK(depth == 21);

#if defined(__cplusplus) && !defined(DISPATCH_API_VERSION)
    try {
        dispatch_once(&outer, ^{ throw 1; });
    } catch (int) {
    }
    dispatch_once(&outer, ^{ depth++; });
    CHECK(depth == 22);
#endif
}
