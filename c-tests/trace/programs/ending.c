// Ends inside a method, in the way that its argument names.
#include "check.h"
#include <signal.h>
#include <unistd.h>

static void inner(METHOD) { puts("inside"), fflush(stdout); }
static void on_signal(int number) { _exit(number); }

static void end(METHOD, const char *how) {
    SEND(void, self, "inner");
    if (!strcmp(how, "exit")) exit(3);
    if (!strcmp(how, "_exit")) _exit(4);
    if (!strcmp(how, "crash")) raise(SIGSEGV);
    if (!strcmp(how, "kill")) raise(SIGKILL);
    sleep(60);
}

int main(UNUSED int argc, char **argv) {
    signal(SIGUSR1, on_signal);
    Class cls = make_class("NSObject", "Ending");
    ADD_CLASS_METHOD(cls, "inner", inner, "v@:");
    ADD_CLASS_METHOD(cls, "end:", end, "v@:*");
    SEND(void, cls, "end:", argv[1]);
}
