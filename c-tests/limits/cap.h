// A cap on the address space of this process.
#ifndef CAP_H
#define CAP_H

#include "check.h"
#include <sys/resource.h>
#include <unistd.h>

static inline void allow_only(size_t more_bytes) {
    size_t pages;
    FILE *status = fopen("/proc/self/statm", "r");
    CHECK(status && fscanf(status, "%zu", &pages) == 1);
    fclose(status);
    rlim_t most = pages * sysconf(_SC_PAGESIZE) + more_bytes;
    CHECK(!setrlimit(RLIMIT_AS, &(struct rlimit){most, RLIM_INFINITY}));
}

#endif
