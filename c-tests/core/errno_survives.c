// A method sees its caller's errno and the caller the method's, whatever the runtime did between.
#include "mortal.h"
#include "race.h"
#include <errno.h>
#include <objc/accessors.h>
#include <objc/aspects.h>
#include <objc/objc-sync.h>
#include <signal.h>
#include <sys/time.h>

#define KEEPS_ERRNO(statement)      \
    do {                            \
        errno = EDOM;               \
        statement;                  \
        CHECK_EQUAL(errno, EDOM);   \
    } while (0)

static int swap_errno(METHOD) {
    int seen = errno;
    errno = ERANGE;
    return seen;
}

static void check_call(id receiver, SEL sel) {
    errno = EDOM;
    CHECK_EQUAL(((int (*)(id, SEL))objc_msgSend)(receiver, sel), EDOM);
    CHECK_EQUAL(errno, ERANGE);
}

static void spoil(UNUSED void *context) { errno = EIO; }
static void initialize(METHOD) { errno = EIO; }
static void ignore(UNUSED aspect_info_t *info, UNUSED void *context) {}

static BOOL resolve(id self, UNUSED SEL _cmd, SEL missing) {
    errno = EIO;
    return class_addMethod((Class)self, missing, (IMP)swap_errno, "i@:");
}

static id shared, weak;
static SEL swap;

static void contend(int thread) {
    for (long i = 0; i < scaled(3000); i++) {
        char name[32];
        sprintf(name, "Fresh%d_%ld", thread, i);
        id fresh = class_createInstance(make_class("Swapper", name), 0);
        check_call(fresh, swap);
        KEEPS_ERRNO(objc_setProperty_atomic(shared, NULL, fresh, sizeof(id)));
        KEEPS_ERRNO(objc_setAssociatedObject(shared, &weak, fresh, OBJC_ASSOCIATION_RETAIN));
        KEEPS_ERRNO(objc_storeWeak(&weak, fresh));
        KEEPS_ERRNO(objc_release(objc_loadWeakRetained(&weak)));
        KEEPS_ERRNO(objc_sync_enter(shared));
        if (i % 16 == 0) sched_yield();
        KEEPS_ERRNO(objc_sync_exit(shared));
        KEEPS_ERRNO(objc_release(fresh));
    }
}

static void hook_once(UNUSED int thread) {
    // The call removes the hook, and its end runs the callback.
    unsigned once = AspectPositionAfter | AspectOptionAutomaticRemoval;
    CHECK(aspect_hookObject(shared, swap, once, ignore, NULL, spoil, NULL));
    check_call(shared, swap);
}

static void interrupt(UNUSED int number) {}

int main(void) {
    swap = sel_registerName("swap");
    Class cls = make_class("NSObject", "Swapper");
    ADD_METHOD(cls, "swap", swap_errno, "i@:");
    ADD_CLASS_METHOD(cls, "initialize", initialize, "v@:");
    ADD_CLASS_METHOD(cls, "resolveInstanceMethod:", resolve, "c@::");
    KEEPS_ERRNO(shared = class_createInstance(cls, sizeof(id)));
    check_call(shared, swap);
    check_call(shared, sel_registerName("resolved"));
    race(1, hook_once);

    // Signals make the threads' waits fail with EINTR.
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    if (is_native()) setitimer(ITIMER_REAL, &(struct itimerval){{0, 200}, {0, 200}}, NULL);
    race(4, contend);
}
