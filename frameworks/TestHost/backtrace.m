// Tells objrt-test where the process was when it ended. Every frame is sent before any is named,
// since naming takes locks that the thread may have died with.

#include "host.h"

#include <dlfcn.h>
#include <link.h>
#include <objc/runtime.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <ucontext.h>
#include <unistd.h>
#include <unwind.h>

enum { MOST_FRAMES = 100, MOST_STEPS = 2000000 };

typedef struct {
    bool hasLeftHandler;
    unsigned steps, count;
    uintptr_t addresses[MOST_FRAMES];
} Backtrace;

static atomic_bool mayExit;

static void tellAddress(const char *kind, uintptr_t address) {
    Dl_info symbol = {0};
    struct link_map *image = NULL;
    if (dladdr1((void *)address, &symbol, (void **)&image, RTLD_DL_LINKMAP))
        tell(kind, image->l_name, address - image->l_addr, symbol.dli_sname);
    else
        tell(kind, "?", address, NULL);
}

static _Unwind_Reason_Code visit(struct _Unwind_Context *frame, void *argument) {
    Backtrace *trace = argument;
    int wasInterrupted = 0;
    uintptr_t address = _Unwind_GetIPInfo(frame, &wasInterrupted);
    if (!address || trace->count == MOST_FRAMES || ++trace->steps == MOST_STEPS) return _URC_END_OF_STACK;
    if (!(trace->hasLeftHandler |= wasInterrupted)) return _URC_NO_REASON;

    // A return address is just past its call. Recursion is told once, so that its start is reached.
    address -= !wasInterrupted;
    for (unsigned i = 0; i < trace->count; i++)
        if (trace->addresses[i] == address) return _URC_NO_REASON;
    trace->addresses[trace->count++] = address;
    tellAddress("frame", address);
    if (_Unwind_GetRegionStart(frame)) tellAddress("function", _Unwind_GetRegionStart(frame));
    return _URC_NO_REASON;
}

static void tellBacktrace(bool isInHandler) {
    // The first thread to get here speaks for the process.
    static atomic_int speaker;
    int other = 0;
    if (!atomic_compare_exchange_strong(&speaker, &other, gettid())) {
        if (other != gettid()) sleep(5);
        return;
    }
    Backtrace trace = {.hasLeftHandler = !isInHandler};
    _Unwind_Backtrace(visit, &trace);
    for (unsigned i = 0; i < trace.count; i++) {
        char name[512];
        if (objrt_describeAddress((void *)trace.addresses[i], name, sizeof name))
            tell("method", NULL, i, name);
    }
}

// The unwinder would fault at an address that has no code, so the call is taken back.
static void undoWildCall(mcontext_t *registers, uintptr_t fault) {
#ifdef __x86_64__
    if ((uintptr_t)registers->gregs[REG_RIP] != fault) return;
    registers->gregs[REG_RIP] = *(greg_t *)registers->gregs[REG_RSP] - 1;
    registers->gregs[REG_RSP] += sizeof(greg_t);
#else
    if (registers->pc == fault) registers->pc = registers->regs[30] - 4;
#endif
}

static void handleSignal(int number, siginfo_t *info, void *context) {
    if (hasChannel()) {
        if (number == SIGSEGV) undoWildCall(&((ucontext_t *)context)->uc_mcontext, (uintptr_t)info->si_addr);
        tellBacktrace(true);
        // objrt-test sends this one when the time is up, and that is not worth a core file.
        if (number == SIGQUIT) _exit(1);
    }
    signal(number, SIG_DFL);
    raise(number);
}

static void handleExit(__unused int status, __unused void *argument) {
    if (hasChannel() && !mayExit) tellBacktrace(false);
}

void watchForTheEnd(void) {
    addSignalStack();
    struct sigaction action = {.sa_sigaction = handleSignal, .sa_flags = SA_SIGINFO | SA_ONSTACK}, old;
    int numbers[] = {SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGQUIT, SIGSEGV, SIGSYS, SIGTRAP};
    // A sanitizer's handler says more than this one.
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++)
        if (sigaction(numbers[i], NULL, &old) == 0 && old.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
    // A library's `atexit` handlers are called by code that has no unwind table.
    on_exit(handleExit, NULL);
}

void allowExit(void) { mayExit = true; }
