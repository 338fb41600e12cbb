// What happens before any code of the test program runs.

#include "host.h"

#include <link.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <unistd.h>

// objrt-test sets it, to the offsets of the functions that ended an earlier start.
#define VARIABLE "OBJRT_TEST_HOST"

#ifdef __x86_64__
static const uint8_t RETURN_ZERO[] = {0x31, 0xc0, 0xc3};
#else
static const uint32_t RETURN_ZERO[] = {0xd2800000, 0xd65f03c0};
#endif

// A +load that crashes would keep every test from running, and the runtime has no way to leave one
// out. So its first instructions are replaced, as a debugger would do it.
static void disableFunction(uintptr_t offset) {
    char *code = (char *)_r_debug.r_map->l_addr + offset, *end = code + sizeof RETURN_ZERO;
    char *page = code - (uintptr_t)code % getpagesize();
    if (mprotect(page, end - page, PROT_READ | PROT_WRITE) != 0) return;
    memcpy(code, RETURN_ZERO, sizeof RETURN_ZERO);
    mprotect(page, end - page, PROT_READ | PROT_EXEC);
    __builtin___clear_cache(code, end);
}

__attribute__((constructor)) static void start(void) {
    char *offsets = getenv(VARIABLE);
    if (!offsets) return;
    for (uintptr_t offset; (offset = strtoul(offsets, &offsets, 10));) disableFunction(offset);
    unsetenv(VARIABLE);

    prctl(PR_SET_PDEATHSIG, SIGKILL);
    // What a test has printed is shown even if it then crashes.
    setvbuf(stdout, NULL, _IONBF, 0);
    openChannel();
    watchForTheEnd();
}
