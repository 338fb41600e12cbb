// What the tests of the locks share. It compiles as C, C++ and Objective-C with ARC.
#ifndef THREADS_H
#define THREADS_H

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(condition)   \
    ((condition) ? (void)0 \
                 : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1)))

enum { THREADS = 4, ROUNDS = 20000 };

// Runs the body on `count` new threads, at most THREADS, and waits for them.
static inline void on_threads(int count, void *(*body)(void *)) {
    pthread_t threads[THREADS];
    for (int i = 0; i < count; i++) CHECK(pthread_create(&threads[i], NULL, body, NULL) == 0);
    for (int i = 0; i < count; i++) CHECK(pthread_join(threads[i], NULL) == 0);
}

// An increment that loses counts unless a lock guards it, even on one core.
static inline void increment_slowly(volatile long *count) {
    long seen = *count;
    if (seen % 1000 == 0) usleep(50);
    *count = seen + 1;
}

// Whether the body, in a child process, aborts with a message that has this part.
static inline int aborts_with(void (*body)(void), const char *part) {
    int ends[2], status;
    CHECK(pipe(ends) == 0);
    pid_t child = fork();
    if (child == 0) {
        struct rlimit no_core = {0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        dup2(ends[1], STDERR_FILENO);
        alarm(20);
        body();
        _exit(0);
    }
    close(ends[1]);
    char message[256] = "";
    CHECK(waitpid(child, &status, 0) == child && read(ends[0], message, sizeof message - 1) >= 0);
    close(ends[0]);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT && strstr(message, part);
}

#endif
