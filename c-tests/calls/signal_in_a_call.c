// A signal may come at any instruction of a hooked call. Its handler can make the same call, and
// can unwind to the interrupted call's callers, as a profiler does.
#define _GNU_SOURCE
#include "arrangements.h"
#include "clobber.h"
#include "race.h"
#include <signal.h>
#include <sys/time.h>
#include <unwind.h>

typedef struct {
    long words[6];
} Large;

static id object;
static SEL sel;
static volatile long signals;
static void *volatile return_to_main;

static double add(METHOD, Large large, double number) { return large.words[5] + number; }

OUTLINED static void call(long number) {
    CHECK(CALL(double, object, sel, ((Large){.words[5] = number}), 0.5) == number + 0.5);
}

static void check_unwinding(void);

static void on_signal(UNUSED int number) {
    if (!return_to_main) return;
    call(-1);
    check_unwinding();
    clobber_registers();
    signals++;
}

#ifdef __x86_64__

static _Unwind_Reason_Code look_for_main(struct _Unwind_Context *frame, void *is_found) {
    if ((void *)_Unwind_GetIP(frame) != return_to_main) return _URC_NO_REASON;
    *(bool *)is_found = true;
    return _URC_END_OF_STACK;
}

static void check_unwinding(void) {
    bool is_found = false;
    _Unwind_Backtrace(look_for_main, &is_found);
    CHECK(is_found);
}

// With the trap flag set, the CPU raises SIGTRAP after each instruction.
static void toggle_trap_flag(UNUSED int number, UNUSED siginfo_t *info, void *context) {
    ((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] ^= 0x100;
}

static void toggle_signals(void) {
    struct sigaction action = {.sa_sigaction = toggle_trap_flag, .sa_flags = SA_SIGINFO};
    signal(SIGTRAP, on_signal);
    sigaction(SIGUSR1, &action, NULL);
    raise(SIGUSR1);
}

#else

// GNU ld writes no unwind table for AArch64's PLT, so even a plain call cannot always be unwound.
static void check_unwinding(void) {}

static void toggle_signals(void) {
    static long interval;
    interval = interval ? 0 : is_native() ? 100 : 1000;
    signal(SIGALRM, on_signal);
    setitimer(ITIMER_REAL, &(struct itimerval){{0, interval}, {0, interval}}, NULL);
}

#endif

OUTLINED static long call_among_signals(void) {
    long calls = signals = 0;
    toggle_signals();
    return_to_main = __builtin_return_address(0);
    while (signals < 100) call(calls++);
    return_to_main = NULL;
    toggle_signals();
    return calls;
}

int main(void) {
    Class cls = make_class("NSObject", "Adder");
    ADD_METHOD(cls, "add::", add, "d@:{Large=[6q]}d");
    sel = sel_registerName("add::");
    object = class_createInstance(cls, 0);
    FOR_EACH_ARRANGEMENT(letters) {
        struct hooks hooks = install((id)cls, "add::", letters, watch);
        call(0);
        long calls = 1 + call_among_signals();
        CHECK_EQUAL(take_runs(), (calls + signals) * hooks.count);
        uninstall(hooks);
    }
}
