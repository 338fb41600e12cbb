// Runs what is meant to end the process.
#ifndef CHILD_H
#define CHILD_H

#include "check.h"
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

// In a child, `body` must abort after writing `report` to stderr.
static inline void check_aborts(void (*body)(void), const char *report) {
    FILE *log = tmpfile();
    CHECK(log);
    pid_t child = fork();
    CHECK(child >= 0);
    if (child == 0) {
        struct rlimit no_core = {0, 0};
        setrlimit(RLIMIT_CORE, &no_core);
        dup2(fileno(log), STDERR_FILENO);
        body();
        _exit(0);
    }
    int status;
    CHECK(waitpid(child, &status, 0) == child);
    char written[2048] = "";
    CHECK(pread(fileno(log), written, sizeof written - 1, 0) >= 0);
    fclose(log);
    if (!WIFSIGNALED(status) || WTERMSIG(status) != SIGABRT || !strstr(written, report))
        FAIL("wanted an abort with \"%s\", got status %#x and \"%s\"", report, status, written);
}

#endif
