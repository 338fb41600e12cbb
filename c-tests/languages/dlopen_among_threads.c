// Threads that were running before dlopen can use the library, and can exit after dlclose.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>
#include <pthread.h>
#include <stdatomic.h>

#include "check.h"

#define LOADED(name) ((__typeof__(&name))dlsym(library, #name))

enum { THREADS = 4 };

static void *library;
static Class counted;
static pthread_barrier_t step;
static atomic_int deaths;

static void note_death(id self, __attribute__((unused)) SEL _cmd) {
    deaths++;
    ((id(*)(id))dlsym(dlopen("libobjrt.so.0", RTLD_NOW | RTLD_NOLOAD), "object_dispose"))(self);
}

static void *work(void *unused) {
    pthread_barrier_wait(&step); // The library is open.
    CHECK(LOADED(objrt_lastError)() == NULL);
    CHECK(LOADED(sel_registerName)(NULL) == NULL);
    CHECK(LOADED(objrt_lastError)() != NULL);
    id (*send)(Class, SEL) = (id(*)(Class, SEL))LOADED(objc_msgSend);
    // The thread's exit drains this.
    LOADED(objc_autorelease)(send(counted, LOADED(sel_registerName)("new")));
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step); // The library is closed.
    return unused;
}

int main(int argc, char **argv) {
    CHECK(argc == 2 && dlopen(argv[1], RTLD_NOW | RTLD_NOLOAD) == NULL);
    pthread_t threads[THREADS];
    pthread_barrier_init(&step, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++) CHECK(pthread_create(&threads[i], NULL, work, NULL) == 0);

    CHECK((library = dlopen(argv[1], RTLD_NOW)) != NULL);
    counted = LOADED(objc_allocateClassPair)(LOADED(objc_getClass)("NSObject"), "Counted", 0);
    LOADED(class_addMethod)(counted, LOADED(sel_registerName)("dealloc"), (IMP)note_death, "v@:");
    LOADED(objc_registerClassPair)(counted);
    pthread_barrier_wait(&step);
    pthread_barrier_wait(&step);

    CHECK(dlclose(library) == 0 && deaths == 0);
    pthread_barrier_wait(&step);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    CHECK(deaths == THREADS);

    CHECK((library = dlopen(argv[1], RTLD_NOW)) != NULL);
    CHECK(LOADED(objc_getClass)("Counted") == counted);
    return 0;
}
