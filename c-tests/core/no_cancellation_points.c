// A thread that has been cancelled still comes out of every wait inside the runtime.
#include "mortal.h"
#include "race.h"
#include <objc/accessors.h>
#include <objc/objc-sync.h>
#include <unistd.h>

static id slow, holder, weak;
static Class late;
static atomic_bool is_inside, has_returned;
static _Thread_local bool is_dawdler;
static void (*operation)(void);

static void dawdle(void) {
    if (!is_dawdler) return;
    is_inside = true;
    usleep(30000);
}

static id retain(METHOD) {
    dawdle();
    return SEND_SUPER(id, "NSObject");
}

static BOOL retain_weak(METHOD) { return SEND(id, self, "retain") != nil; }
static void initialize(METHOD) { dawdle(); }

static void load_weak(void) { objc_release(objc_loadWeakRetained(&weak)); }
static void get_property(void) { CHECK(objc_getProperty(holder, NULL, sizeof(id), YES) == slow); }
static void send_first_message(void) { SEND(id, late, "self"); }

static void synchronize(void) {
    objc_sync_enter(holder);
    dawdle();
    objc_sync_exit(holder);
}

static void *wait_cancelled(UNUSED void *argument) {
    while (!is_inside) sched_yield();
    pthread_cancel(pthread_self());
    operation();
    has_returned = true;
    pthread_testcancel();
    return NULL;
}

int main(void) {
    Class cls = make_class("NSObject", "Slow");
    ADD_METHOD(cls, "retain", retain, "@@:");
    ADD_METHOD(cls, "retainWeakReference", retain_weak, "c@:");
    late = make_class("NSObject", "Late");
    ADD_CLASS_METHOD(late, "initialize", initialize, "v@:");
    slow = class_createInstance(cls, 0);
    holder = class_createInstance(mortal_class(), sizeof(id));
    objc_initWeak(&weak, slow);
    objc_setProperty_atomic(holder, NULL, slow, sizeof(id));

    is_dawdler = true;
    void (*operations[])(void) = {load_weak, get_property, send_first_message, synchronize};
    for (size_t i = 0; i < sizeof operations / sizeof *operations; i++) {
        operation = operations[i], is_inside = has_returned = false;
        pthread_t thread;
        void *result;
        CHECK(pthread_create(&thread, NULL, wait_cancelled, NULL) == 0);
        operation();
        pthread_join(thread, &result);
        if (!has_returned || result != PTHREAD_CANCELED) FAIL("operation %zu was cancelled", i);
    }
}
