// Objects come and go in bursts, in any order and on any thread. None shares memory with another, and
// what a burst took from malloc is given back.
#import <Foundation/Foundation.h>
#include <malloc.h>
#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "check.h"

enum { COUNT = 60000, LARGEST = 300, KEPT_AT_MOST = 300000, SWAPS = 200000 };

static id objects[COUNT];
static _Atomic(void *) shared[500];

static size_t heap_bytes(void) { return mallinfo2().uordblks; }

// Each object has extra bytes, which start as zeros and then all hold their own number.
static id make(unsigned number) {
    size_t extra = 1 + number % LARGEST;
    id object = class_createInstance(NSObject.class, extra);
    unsigned char *bytes = (unsigned char *)object + sizeof(Class);
    CHECK((uintptr_t)object % 16 == 0);
    for (size_t i = 0; i < extra; i++) CHECK(bytes[i] == 0);
    if (extra < 256) memset(bytes, (int)extra, extra);
    return object;
}

static void end(id object) {
    unsigned char *bytes = (unsigned char *)object + sizeof(Class);
    for (size_t i = 0; i < bytes[0]; i++) CHECK(bytes[i] == bytes[0]);
    CHECK_EQUAL([object retainCount], 1);
    [object release];
}

static void *make_all(void *unused) {
    for (unsigned i = 0; i < COUNT; i++) objects[i] = make(i);
    return NULL;
}

// `step` has no factor in common with COUNT.
static void *end_all(void *step) {
    for (size_t i = 0; i < COUNT; i++) end(objects[i * (size_t)step % COUNT]);
    return NULL;
}

static void *swap_with_others(void *seed) {
    unsigned state = (unsigned)(uintptr_t)seed;
    for (int i = 0; i < SWAPS; i++) {
        id old = __c11_atomic_exchange(&shared[rand_r(&state) % 500], make(rand_r(&state)), __ATOMIC_ACQ_REL);
        if (old) end(old);
    }
    return NULL;
}

static void in_a_thread(void *(*work)(void *), size_t argument) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, work, (void *)argument) && !pthread_join(thread, NULL));
}

static void end_shared(void) {
    for (int i = 0; i < 500; i++)
        if (shared[i]) end(shared[i]);
}

int main(void) {
    in_a_thread(make_all, 0), in_a_thread(end_all, 1);
    size_t before = heap_bytes();

    // A thread that ends keeps nothing.
    in_a_thread(make_all, 0);
    CHECK(heap_bytes() > before + COUNT * LARGEST / 2);
    in_a_thread(end_all, 7919);
    CHECK(heap_bytes() < before + 4096);

    for (size_t step = 1; step < 8000; step += 7918) {
        make_all(NULL), end_all((void *)step);
        CHECK(heap_bytes() < before + KEPT_AT_MOST);
        make_all(NULL), in_a_thread(end_all, step);
        CHECK(heap_bytes() < before + KEPT_AT_MOST);
    }

    // The room between survivors is used again.
    make_all(NULL);
    size_t full = heap_bytes();
    for (unsigned i = 0; i < COUNT; i++)
        if (i % 7) end(objects[i]);
    for (unsigned i = 0; i < COUNT; i++)
        if (i % 7) objects[i] = make(i);
    CHECK(heap_bytes() < full + KEPT_AT_MOST);
    end_all((void *)1);

    // A child frees what threads that it has lost were making and freeing.
    pthread_t threads[3];
    for (size_t i = 0; i < 3; i++) CHECK(!pthread_create(&threads[i], NULL, swap_with_others, (void *)i));
    for (int i = 0; i < 10; i++) {
        int status;
        pid_t child = fork();
        if (child == 0) end_shared(), make_all(NULL), end_all((void *)1), _exit(0);
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
    for (int i = 0; i < 3; i++) CHECK(!pthread_join(threads[i], NULL));
    end_shared();
    CHECK(heap_bytes() < before + KEPT_AT_MOST);
}
