// restless ACTIVITY...: a thread for each, which checks its own work until SIGUSR1. The first runs on
// the main thread. Each also sends +[Restless step:], and says when the answer changes.
#define _GNU_SOURCE
#include "check.h"
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <objc/objc-exception.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

static Class restless;
static atomic_int is_over, last_answer = 1, queued;

static int step(METHOD, int number) { return number; }
static void end(UNUSED int signal) { is_over = 1; }
static void count(UNUSED int signal) { queued++; }

static void idle(void) { usleep(1000); }

static void allocate(void) {
    static _Thread_local char *blocks[64];
    static _Thread_local unsigned seed;
    for (int i = 0; i < 64; i++) {
        CHECK(!blocks[i] || blocks[i][8] == i);
        free(blocks[i]);
        blocks[i] = malloc(16 + (seed = seed * 1103515245 + 12345) % 5000);
        blocks[i][8] = i;
    }
}

static void open_library(void) {
    void *library = dlopen("libresolv.so.2", RTLD_NOW);
    CHECK(library && !dlclose(library));
}

static void change_classes(void) {
    Class cls = make_class("NSObject", "Passing");
    ADD_METHOD(cls, "step:", step, "i@:i");
    id object = class_createInstance(cls, 0);
    CHECK_EQUAL(SEND(int, object, "step:", 5), 5);
    objc_release(object);
    objc_disposeClassPair(cls);
}

// A leaf, which keeps `below` in the red zone and the rest in vector registers.
typedef double Lanes __attribute__((vector_size(32)));
#ifdef __x86_64__
__attribute__((target_clones("avx", "default")))
#endif
static double sum(int times) {
    volatile long below[12] = {0};
    Lanes total = {0}, each = {1, 2, 3, 4};
    for (int i = 0; i < times; i++) total += each, below[i % 12]++;
    for (int i = 0; i < 12; i++) total[0] += below[i];
    return total[0] + total[1] + total[2] + total[3];
}

static void compute(void) {
    static volatile int times = 100000;
    *(volatile int *)&errno = EDOM;
    CHECK(sum(times) == 11.0 * times && *(volatile int *)&errno == EDOM);
}

static void dawdle(UNUSED int signal) {
    for (volatile int i = 0; i < 20000; i++) {}
}

// Handlers interrupt malloc, and no queued signal may be lost.
static void take_signals(void) {
    static int sent;
    if (!sent) {
        signal(SIGALRM, dawdle);
        setitimer(ITIMER_REAL, &(struct itimerval){{0, 500}, {0, 500}}, NULL);
    }
    CHECK(!pthread_sigqueue(pthread_self(), SIGRTMIN, (union sigval){0}));
    CHECK_EQUAL(queued, ++sent);
    allocate();
}

static void throw_it(UNUSED void *context) { objc_exception_throw((id)restless); }
static void throw(void) {
    CHECK(objrt_try(throw_it, NULL) == (id)restless);
    usleep(2000);
}

// A child is never traced, and so always gets the true answer.
static void fork_child(void) {
    int status;
    pid_t child = fork();
    if (!child) _exit(SEND(int, restless, "step:", 1) != 1);
    CHECK(waitpid(child, &status, 0) == child && status == 0);
    usleep(2000);
}

// Forks as soon as the tracer has made a descriptor, and the child lives on with all that it inherits.
static void fork_worker(void) {
    static int workers, first_free;
    if (!first_free) close(first_free = dup(1));
    usleep(100);
    if (workers == 20 || fcntl(first_free, F_GETFD) < 0) return;
    workers++;
    pid_t parent = getpid();
    if (fork()) return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (SEND(int, restless, "step:", 1) != 1) kill(parent, SIGKILL);
    while (getppid() == parent) pause();
    _exit(0);
}

// glibc has every thread answer a signal for this.
static void set_user(void) {
    CHECK(!setuid(getuid()));
    usleep(2000);
}

static void *repeat(void *name) {
    static const struct {
        const char *name;
        void (*run)(void);
    } activities[] = {{"idle", idle},       {"malloc", allocate},        {"dlopen", open_library},
                      {"compute", compute}, {"classes", change_classes}, {"signals", take_signals},
                      {"throw", throw},     {"fork", fork_child},        {"setuid", set_user},
                      {"workers", fork_worker}};
    int index = 0;
    while (strcmp(activities[index].name, name)) index++;
    sigset_t mask;
    for (unsigned round = 1; !is_over; round++) {
        activities[index].run();
        // On a machine with few cores, the tracer would otherwise wait a time slice for each step.
        if (round % 8 == 0 && gettid() != getpid()) usleep(100);
        int answer = SEND(int, restless, "step:", 1);
        if (atomic_exchange(&last_answer, answer) != answer) dprintf(1, "answer %d\n", answer);
    }
    CHECK(!pthread_sigmask(SIG_BLOCK, NULL, &mask) && !sigismember(&mask, SIGTERM));
    return NULL;
}

int main(int argc, char **argv) {
    signal(SIGUSR1, end);
    signal(SIGRTMIN, count);
    restless = make_class("NSObject", "Restless");
    ADD_CLASS_METHOD(restless, "step:", step, "i@:i");
    pthread_t threads[argc];
    for (int i = 2; i < argc; i++) CHECK(!pthread_create(&threads[i], NULL, repeat, argv[i]));
    dprintf(1, "ready\n");
    repeat(argv[1]);
    for (int i = 2; i < argc; i++) pthread_join(threads[i], NULL);
}
