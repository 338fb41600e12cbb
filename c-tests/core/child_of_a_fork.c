// The child of a fork can use whatever other threads were in the middle of.
#define _GNU_SOURCE
#include "mortal.h"
#include "race.h"
#include "subprocess.h"
#include <link.h>
#include <objc/accessors.h>

static id holder, value;
static pthread_mutex_t host_lock = PTHREAD_MUTEX_INITIALIZER;
static atomic_bool is_inside, is_forking, has_forked;
static _Thread_local bool is_bystander;
static id weak;

static void lock(void) {
    pthread_mutex_lock(&host_lock);
    is_forking = true;
}

static void unlock(void) { pthread_mutex_unlock(&host_lock); }

// Waits, under a lock of the runtime's, for one that the program's fork handler has taken.
static id retain(METHOD) {
    if (is_bystander) {
        is_inside = true;
        while (!is_forking) sched_yield();
        pthread_mutex_lock(&host_lock);
        unlock();
    }
    return SEND_SUPER(id, "NSObject");
}

static BOOL retain_weak(METHOD) { return SEND(id, self, "retain") != nil; }

static int stay(UNUSED struct dl_phdr_info *image, UNUSED size_t size, UNUSED void *context) {
    is_inside = true;
    while (!has_forked) sched_yield();
    return 1;
}

static void get_property(void) { CHECK(objc_getProperty(holder, NULL, sizeof(id), YES) == value); }
static void load_weak(void) { objc_release(objc_loadWeakRetained(&weak)); }
static void walk_images(void) { dl_iterate_phdr(stay, NULL); }

static void in_child(void) {
    alarm(60);
    get_property();
    const char *image = class_getImageName(objc_getClass("NSObject"));
    CHECK(image && strstr(image, "libobjrt"));
    free(objc_copyImageNames(NULL));
    free(objc_copyClassNamesForImage(image, NULL));
}

static void *stand_by(void *work) {
    is_bystander = true;
    ((void (*)(void))work)();
    return NULL;
}

int main(void) {
    Class cls = make_class("NSObject", "Locking");
    ADD_METHOD(cls, "retain", retain, "@@:");
    ADD_METHOD(cls, "retainWeakReference", retain_weak, "c@:");
    value = class_createInstance(cls, 0);
    holder = class_createInstance(mortal_class(), sizeof(id));
    objc_setProperty_atomic(holder, NULL, value, sizeof(id));
    objc_initWeak(&weak, value);
    pthread_atfork(lock, unlock, unlock);

    void (*works[])(void) = {get_property, walk_images, load_weak};
    for (size_t i = 0; i < sizeof works / sizeof *works; i++) {
        is_inside = is_forking = has_forked = false;
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, stand_by, works[i]) == 0);
        while (!is_inside) sched_yield();
        struct ending ending = run_subprocess(in_child);
        has_forked = true;
        pthread_join(thread, NULL);
        if (ending.status) FAIL("child %zu ended with %#x: %s", i, ending.status, ending.report);
    }
}
