// Runs a function in a child process, for behaviour that ends the process.
#ifndef SUBPROCESS_H
#define SUBPROCESS_H

#include "check.h"
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

struct ending {
    int status;
    char report[4096]; // The start of what it wrote to stderr.
};

static inline struct ending run_subprocess(void (*body)(void)) {
    FILE *log = tmpfile();
    CHECK(log);
    fflush(NULL);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        dup2(fileno(log), STDERR_FILENO);
        body();
        _exit(0);
    }
    struct ending ending = {0};
    CHECK(waitpid(child, &ending.status, 0) == child);
    CHECK(pread(fileno(log), ending.report, sizeof ending.report - 1, 0) >= 0);
    fclose(log);
    return ending;
}

static inline bool aborted_with(const struct ending *ending, const char *part) {
    return WIFSIGNALED(ending->status) && WTERMSIG(ending->status) == SIGABRT &&
           strstr(ending->report, part);
}

#define CHECK_ABORTS_WITH(body, part)                                                      \
    do {                                                                                   \
        struct ending ending_ = run_subprocess(body);                                      \
        if (!aborted_with(&ending_, part))                                                 \
            FAIL("%s ended with status %#x: %s", #body, ending_.status, ending_.report);   \
    } while (0)

#endif
