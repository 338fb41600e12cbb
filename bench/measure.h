// How every benchmark is timed: the best of many short runs, in a process of its own, and the best
// of several such processes. Noise only ever adds time.
#ifndef MEASURE_H
#define MEASURE_H

#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define UNUSED __attribute__((unused))
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// A benchmark that computes a wrong result has no figure.
#define VERIFY(condition)                                                         \
    do {                                                                          \
        if (!(condition)) {                                                       \
            fprintf(stderr, "%s:%d: wrong: %s\n", __FILE__, __LINE__, #condition); \
            _exit(1);                                                             \
        }                                                                         \
    } while (0)

#ifndef MEASURED_CLOCK
#define MEASURED_CLOCK CLOCK_MONOTONIC
#endif

static inline double nanoseconds(void) {
    struct timespec time;
    clock_gettime(MEASURED_CLOCK, &time);
    return (double)time.tv_sec * 1e9 + (double)time.tv_nsec;
}

// Nanoseconds for one pass of the statements, in which `pass` counts from zero.
#define BEST_OF(runs, passes, ...)                                       \
    __extension__({                                                      \
        double least_ = 1e18;                                            \
        for (int run_ = 0; run_ < (runs); run_++) {                      \
            double began_ = nanoseconds();                               \
            for (long pass = 0; pass < (passes); pass++) { __VA_ARGS__; } \
            double took_ = nanoseconds() - began_;                       \
            least_ = took_ < least_ ? took_ : least_;                    \
        }                                                                \
        least_ / (double)(passes);                                       \
    })

#define EACH(...) BEST_OF(100, 10000, __VA_ARGS__)

static inline double heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

static inline int rounds(void) {
    const char *text = getenv("ROUNDS");
    return text && atoi(text) > 0 ? atoi(text) : 5;
}

// Shown only on a terminal, where the next line overwrites it.
static inline void progress(const char *name, int round) {
    if (isatty(2)) fprintf(stderr, "%s: round %d of %d\033[K\r", name, round + 1, rounds());
}

static inline void *do_nothing(void *argument) { return argument; }

// Runs `measure` in a child, and lowers each of `best` that it beats. A figure of zero means that
// there is none.
static inline void measure_in_child(void (*measure)(const void *what, double *figures),
                                    const void *what, double *best, size_t count) {
    size_t size = count * sizeof *best;
    double *figures = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    fflush(stdout);
    pid_t child = fork();
    VERIFY(figures != MAP_FAILED && child >= 0);
    if (child == 0) {
        // Until a second thread has run, glibc's locks and allocator skip their atomics.
        pthread_t thread;
        pthread_create(&thread, NULL, do_nothing, NULL);
        pthread_join(thread, NULL);
        measure(what, figures);
        _exit(0);
    }
    int status;
    VERIFY(waitpid(child, &status, 0) == child && status == 0);
    for (size_t i = 0; i < count; i++)
        if (best[i] == 0 || figures[i] < best[i]) best[i] = figures[i];
    munmap(figures, size);
}

// The wall time for `count` threads, at most two, each to run `work` on its own argument.
static inline double time_threads(int count, void *(*work)(void *), void *const *arguments) {
    pthread_t threads[2];
    return BEST_OF(5, 1, {
        for (int i = 0; i < count; i++) pthread_create(&threads[i], NULL, work, arguments[i]);
        for (int i = 0; i < count; i++) pthread_join(threads[i], NULL);
    });
}

#endif
