// A signal handler can make hooked calls on a thread that has never used the runtime, and that it
// interrupts in malloc. They allocate nothing, on the thread's stack or on an alternate one.
#include "arrangements.h"
#include "hooks/heap.h"
#include "stacks.h"
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

enum { THREADS = 20, NESTING = 100 };

static id object;
static SEL sel;
static sem_t changed;
static volatile sig_atomic_t is_handled;

static long descend(METHOD, long levels) {
    return levels ? CALL(long, self, _cmd, levels - 1) + 1 : 0;
}

static void on_signal(UNUSED int number) {
    long allocations = heap_allocations;
    CHECK_EQUAL(CALL(long, object, sel, NESTING - 1L), NESTING - 1);
    CHECK_EQUAL(heap_allocations, allocations);
    is_handled = true;
}

// Blocks of this size are past the thread's cache, so malloc takes its lock.
static void *allocate(void *stack) {
    if (stack) CHECK(!sigaltstack(stack, NULL));
    sem_post(&changed);
    while (!is_handled) {
        void *volatile block = malloc(5000);
        free(block);
    }
    return NULL;
}

int main(void) {
    check_heap_is_counted();
    Class cls = make_class("NSObject", "Diver");
    ADD_METHOD(cls, "descend:", descend, "q@:q");
    sel = sel_registerName("descend:");
    object = class_createInstance(cls, 0);
    sem_init(&changed, 0, 0);
    sigaction(SIGUSR1, &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_ONSTACK}, NULL);
    stack_t alternate = map_stack(1 << 20);
    // A deadlock ends the test.
    alarm(120);

    FOR_EACH_ARRANGEMENT(letters) {
        struct hooks hooks = install((id)cls, "descend:", letters, watch);
        CALL(long, object, sel, 0L);
        for (int i = 0; i < THREADS; i++) {
            pthread_t thread;
            is_handled = false;
            CHECK(!pthread_create(&thread, NULL, allocate, i % 2 ? &alternate : NULL));
            sem_wait(&changed);
            CHECK(!pthread_kill(thread, SIGUSR1) && !pthread_join(thread, NULL));
        }
        CHECK_EQUAL(take_runs(), (1 + THREADS * NESTING) * hooks.count);
        uninstall(hooks);
    }
}
