// The library is ready as soon as dlopen returns, also for a thread that is older than it.
#include <dlfcn.h>
#include <objc/objc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

static void *library;
static pthread_barrier_t opened;

static void require(bool condition, const char *what) {
    if (condition) return;
    fprintf(stderr, "failed: %s\n", what);
    exit(1);
}

static void *find(const char *name) {
    void *symbol = dlsym(library, name);
    require(symbol, name);
    return symbol;
}

static void *use_runtime(void *unused) {
    pthread_barrier_wait(&opened);
    id (*get_class)(const char *) = find("objc_getClass");
    SEL (*selector)(const char *) = find("sel_registerName");
    id (*send)(id, SEL) = find("objc_msgSend");
    id object = send(send(get_class("NSObject"), selector("new")), selector("autorelease"));
    require(object && send(object, selector("class")) == get_class("NSObject"), "an NSObject");
    return unused;
}

int main(int count, char **arguments) {
    pthread_t older;
    pthread_barrier_init(&opened, NULL, 2);
    require(count == 2 && !dlopen(arguments[1], RTLD_NOW | RTLD_NOLOAD), "not yet loaded");
    require(!pthread_create(&older, NULL, use_runtime, NULL), "a thread");
    library = dlopen(arguments[1], RTLD_NOW | RTLD_LOCAL);
    require(library, "dlopen");
    use_runtime(NULL);
    pthread_join(older, NULL);
    dlclose(library);
    require(dlopen(arguments[1], RTLD_NOW | RTLD_NOLOAD), "still loaded after dlclose");
}
