// A call that a coroutine ends on another thread hides no later call on the thread where it began.
#include "check.h"
#include <pthread.h>
#include <ucontext.h>

static ucontext_t first, second, coroutine;
static Class cls;

static int step(METHOD, int yields) {
    if (yields) CHECK(!swapcontext(&coroutine, &first));
    return yields;
}

static void body(void) { CHECK_EQUAL(SEND(int, cls, "step:", 1), 1); }

static void *resume(UNUSED void *nothing) {
    CHECK(!swapcontext(&second, &coroutine));
    return NULL;
}

int main(void) {
    static char stack[1 << 16];
    cls = make_class("NSObject", "C");
    ADD_CLASS_METHOD(cls, "step:", step, "i@:i");
    CHECK(!getcontext(&coroutine));
    coroutine.uc_stack = (stack_t){.ss_sp = stack, .ss_size = sizeof stack}, coroutine.uc_link = &second;
    makecontext(&coroutine, body, 0);
    CHECK(!swapcontext(&first, &coroutine));
    //> +[C step:](C, 1) <no return>
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, resume, NULL) && !pthread_join(thread, NULL));
    SEND(int, cls, "step:", 0);
    //> +[C step:](C, 0) = 0
}
