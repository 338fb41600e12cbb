// A signal handler's calls are inside the one that it interrupted, also on a stack that lies higher.
#include "check.h"
#include <setjmp.h>
#include <signal.h>

static Class cls;
static SEL note;
static sigjmp_buf landing;

static void send_note(int value) { ((void (*)(Class, SEL, int))objc_msgSend)(cls, note, value); }
static void take_note(METHOD, int value) {
    if (value == SIGUSR2) siglongjmp(landing, 1);
}
static int interrupt(METHOD) { return raise(SIGUSR1); }

int main(void) {
    char room[1 << 16];
    struct sigaction action = {.sa_handler = send_note, .sa_flags = SA_ONSTACK};
    CHECK(!sigaltstack(&(stack_t){.ss_sp = room, .ss_size = sizeof room}, NULL));
    CHECK(!sigaction(SIGUSR1, &action, NULL) && !sigaction(SIGUSR2, &action, NULL));
    cls = make_class("NSObject", "A"), note = sel_registerName("note:");
    ADD_CLASS_METHOD(cls, "note:", take_note, "v@:i");
    ADD_CLASS_METHOD(cls, "interrupt", interrupt, "i@:");

    send_note(0);
    //> +[A note:](A, 0)
    SEND(int, cls, "interrupt");
    //> +[A interrupt](A)
    //>   +[A note:](A, 10)
    //> = 0
    if (!sigsetjmp(landing, 1)) raise(SIGUSR2);
    //> +[A note:](A, 12) <no return>
    send_note(1);
    //> +[A note:](A, 1)
}
