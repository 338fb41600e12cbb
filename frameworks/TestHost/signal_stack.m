// A second stack for each thread, on which the overflow of its first can be reported.

#include "host.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>

enum { STACK_SIZE = 256 * 1024 };

typedef struct {
    void *(*function)(void *);
    void *argument;
} Start;

static pthread_key_t stackKey;

static void removeStack(void *stack) {
    sigaltstack(&(stack_t){.ss_flags = SS_DISABLE}, NULL);
    munmap(stack, STACK_SIZE);
}

static void createKey(void) { pthread_key_create(&stackKey, removeStack); }

void addSignalStack(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, createKey);
    stack_t old;
    if (sigaltstack(NULL, &old) != 0 || !(old.ss_flags & SS_DISABLE)) return;
    void *stack = mmap(NULL, STACK_SIZE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED) return;
    sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = STACK_SIZE}, NULL);
    pthread_setspecific(stackKey, stack);
}

static void *startThread(void *record) {
    Start start = *(Start *)record;
    free(record);
    addSignalStack();
    return start.function(start.argument);
}

// Stands in front of the C library's, for Base and libdispatch too.
int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument) {
    __typeof__(pthread_create) *create = dlsym(RTLD_NEXT, "pthread_create");
    Start *start = malloc(sizeof *start);
    if (!start) return EAGAIN;
    *start = (Start){function, argument};
    int error = create(thread, attributes, startThread, start);
    if (error) free(start);
    return error;
}
