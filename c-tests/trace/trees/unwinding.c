// After longjmp or the end of a thread, the tree goes on at the right depth.
#include "check.h"
#include <pthread.h>
#include <setjmp.h>

static jmp_buf landing;

static void jump(METHOD) { longjmp(landing, 1); }
static void quit(METHOD) { pthread_exit(NULL); }
static void pass(METHOD, SEL next) { SEND(void, self, sel_getName(next)); }

static int shelter(METHOD) {
    if (!setjmp(landing)) SEND(void, self, "jump");
    return 7;
}

static void *worker(void *cls) {
    SEND(void, cls, "pass:", sel_registerName("quit"));
    FAIL("the thread went on");
}

int main(void) {
    Class cls = make_class("NSObject", "U");
    ADD_CLASS_METHOD(cls, "jump", jump, "v@:");
    ADD_CLASS_METHOD(cls, "quit", quit, "v@:");
    ADD_CLASS_METHOD(cls, "pass:", pass, "v@::");
    ADD_CLASS_METHOD(cls, "shelter", shelter, "i@:");

    if (!setjmp(landing)) SEND(void, cls, "pass:", sel_registerName("jump"));
    //> +[U pass:](U, @selector(jump))
    //>   +[U jump](U) <no return>
    //> <no return>
    SEND(int, cls, "shelter");
    //> +[U shelter](U)
    //>   +[U jump](U) <no return>
    //> = 7
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, worker, cls) && !pthread_join(thread, NULL));
    //> thread +[U pass:](U, @selector(quit))
    //> thread   +[U quit](U) <exception>
    //> thread <exception>
}
