// Until a process has a hook, object_setClass is a plain store. An object keeps the first hook even
// if another thread is just about to make that store.
#include "race.h"
#include "trail.h"
#include <linux/membarrier.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

static id object;
static Class old_class, new_class;
static _Atomic bool is_stopped, is_hooked;

NOTING_METHOD(old_method)
NOTING_METHOD(new_method)

static void protect_object(int protection) {
    uintptr_t page = (uintptr_t)object & -(uintptr_t)getpagesize();
    CHECK(mprotect((void *)page, 1, protection) == 0);
}

// The store faults, which stops its thread there. It is made again when this returns.
static void wait_for_hook(UNUSED int signal) {
    protect_object(PROT_READ | PROT_WRITE);
    is_stopped = true;
    while (!is_hooked) sched_yield();
}

// This thread asks nothing else of the runtime, which therefore does not know of it.
static void *set_class(UNUSED void *argument) {
    protect_object(PROT_READ);
    return object_setClass(object, new_class);
}

static long membarrier(int command) { return syscall(SYS_membarrier, command, 0, 0); }

int main(void) {
    // Valgrind does not keep a thread's registers exact at a fault.
    if (!is_native() && strstr(getenv("RUN"), "valgrind")) return 0;
    old_class = make_class("NSObject", "Old"), new_class = make_class("NSObject", "New");
    ADD_METHOD(old_class, "m", old_method, "v@:");
    ADD_METHOD(new_class, "m", new_method, "v@:");
    objc_release(SEND(id, new_class, "new"));
    // So large an object shares no page with another.
    object = class_createInstance(old_class, 1 << 20);

    CHECK(signal(SIGSEGV, wait_for_hook) != SIG_ERR);
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, set_class, NULL) == 0);
    while (!is_stopped) sched_yield();
    signal(SIGSEGV, SIG_DFL);
    aspect_token_t token = hook_object(object, "m", BEFORE, note_label, "hook");

    // Had the store been made, it might not have left its CPU yet. So the runtime must have
    // interrupted that thread, for which a process has to register.
    long commands = membarrier(MEMBARRIER_CMD_QUERY);
    if (commands > 0 && commands & MEMBARRIER_CMD_PRIVATE_EXPEDITED)
        CHECK_EQUAL(membarrier(MEMBARRIER_CMD_PRIVATE_EXPEDITED), 0);

    is_hooked = true;
    void *replaced;
    CHECK(pthread_join(thread, &replaced) == 0 && replaced == old_class);
    CHECK_SEND(object, "m", "hook new_method");
    unhook(token);
    CHECK(object_getClass(object) == new_class);
    CHECK_SEND(object, "m", "new_method");
    objc_release(object);
}
