// Stacks of an exact size, with a page on each side that cannot be touched.
#ifndef STACKS_H
#define STACKS_H

#include "check.h"
#include <pthread.h>
#include <sys/mman.h>
#include <ucontext.h>

// No page is larger.
enum { GUARD = 1 << 16 };

static inline stack_t map_stack(size_t size) {
    size_t rounded = (size + GUARD - 1) / GUARD * GUARD;
    char *start = mmap(NULL, rounded + 2 * GUARD, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(start != MAP_FAILED && !mprotect(start + GUARD, rounded, PROT_READ | PROT_WRITE));
    return (stack_t){.ss_sp = start + GUARD + rounded - size, .ss_size = size};
}

static inline void unmap_stack(stack_t stack) {
    size_t rounded = (stack.ss_size + GUARD - 1) / GUARD * GUARD;
    char *end = (char *)stack.ss_sp + stack.ss_size;
    CHECK(!munmap(end - rounded - GUARD, rounded + 2 * GUARD));
}

static inline void *run_thread(void *(*body)(void *), size_t stack_size) {
    pthread_attr_t attributes;
    pthread_t thread;
    void *result;
    CHECK(!pthread_attr_init(&attributes) && !pthread_attr_setstacksize(&attributes, stack_size));
    CHECK(!pthread_create(&thread, &attributes, body, NULL) && !pthread_join(thread, &result));
    pthread_attr_destroy(&attributes);
    return result;
}

// When `body` returns, `next` goes on.
static inline void make_coroutine(ucontext_t *context, stack_t stack, void (*body)(int),
                                  int argument, ucontext_t *next) {
    CHECK(!getcontext(context));
    context->uc_stack = stack;
    context->uc_link = next;
    makecontext(context, (void (*)(void))body, 1, argument);
}

#endif
