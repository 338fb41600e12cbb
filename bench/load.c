// load WITH WITHOUT: how much longer a program that is linked with the library takes to run than
// the same program without it. Given no arguments, it is that program.
// load OURS PEERS LABEL: a row with the CPU times of two programs.
#include <spawn.h>
#include <sys/resource.h>

#include "measure.h"

extern char **environ;

static double milliseconds(struct timeval time) { return time.tv_sec * 1e3 + time.tv_usec / 1e3; }

// Gives the CPU time.
static double run(char *program) {
    pid_t child;
    int status;
    struct rusage usage;
    VERIFY(posix_spawn(&child, program, NULL, NULL, (char *[]){program, NULL}, environ) == 0);
    VERIFY(wait4(child, &status, 0, &usage) == child && status == 0);
    return milliseconds(usage.ru_utime) + milliseconds(usage.ru_stime);
}

int main(int argc, char **argv) {
    if (argc < 3) return 0;
    // In turns, since noise lasts for seconds.
    double best[2] = {1e18, 1e18};
    for (int turn = 0; turn < (argc == 3 ? 120 : 40) * rounds(); turn++) {
        char *program = argv[1 + turn % 2];
        double took = argc == 3 ? BEST_OF(2, 1, run(program)) / 1e6 : run(program);
        if (took < best[turn % 2]) best[turn % 2] = took;
    }
    if (argc == 3)
        printf("Loading the library adds %.2f ms to a C program's %.2f ms. The goal is 0.5 ms.\n",
               best[0] - best[1], best[1]);
    else
        printf("%-44s %10.1f %10.1f %7.2f\n", argv[3], best[0], best[1], best[0] / best[1]);
    return 0;
}
