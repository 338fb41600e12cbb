// A program whose fork handlers are older than the library's calls the library under their lock.
#include <dlfcn.h>
#include <unistd.h>

#include "race.h"
#include "subprocess.h"

#define LOADED(name) ((__typeof__(&name))dlsym(library, #name))

static void *library;
static Class root;
static __typeof__(&objc_allocateClassPair) allocate;
static __typeof__(&objc_disposeClassPair) dispose;
static pthread_mutex_t host_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_over;

static void use(const char *name) {
    Class cls = allocate(root, name, 0);
    CHECK(cls);
    dispose(cls);
}

static void lock(void) { pthread_mutex_lock(&host_lock); }
static void unlock(void) { pthread_mutex_unlock(&host_lock); }
static void use_in_child(void) { use("Child"); }

static void lock_and_use(void) {
    lock();
    use("Forker");
}

static void use_and_unlock(void) {
    alarm(60);
    use("Forker");
    unlock();
}

static void work(int thread) {
    if (thread == 0) {
        for (long i = 0; i < scaled(200); i++) CHECK_EQUAL(run_subprocess(use_in_child).status, 0);
        is_over = true;
    }
    // The second thread holds no lock, so only the runtime keeps a fork from cutting its call short.
    while (!is_over) {
        if (thread == 1) lock();
        for (int i = 0; i < 10; i++) use(thread == 1 ? "Locked" : "Unlocked");
        if (thread == 1) unlock();
        usleep(1);
    }
}

int main(int argc, char **argv) {
    pthread_atfork(lock_and_use, use_and_unlock, use_and_unlock);
    CHECK(argc == 2 && (library = dlopen(argv[1], RTLD_NOW)));
    root = LOADED(objc_getClass)("NSObject");
    allocate = LOADED(objc_allocateClassPair), dispose = LOADED(objc_disposeClassPair);
    race(3, work);
}
