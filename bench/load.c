// load WITH WITHOUT: how much longer a program that is linked with the library takes to run than
// the same program without it. Given no arguments, it is that program.
#include <spawn.h>

#include "measure.h"

extern char **environ;

static void run(char *program) {
    pid_t child;
    int status;
    VERIFY(posix_spawn(&child, program, NULL, NULL, (char *[]){program, NULL}, environ) == 0);
    VERIFY(waitpid(child, &status, 0) == child && status == 0);
}

int main(int argc, char **argv) {
    if (argc != 3) return 0;
    double with = BEST_OF(60 * rounds(), 1, run(argv[1])), without = BEST_OF(60 * rounds(), 1, run(argv[2]));
    printf("Loading the library adds %.2f ms to a C program's %.2f ms.\n", (with - without) / 1e6, without / 1e6);
    return 0;
}
