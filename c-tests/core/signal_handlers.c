// What the manual allows a signal handler works wherever the runtime is interrupted.
#include "mortal.h"
#include "race.h"
#include <objc/aspects.h>
#include <objc/objc-sync.h>
#include <signal.h>
#include <sys/time.h>

static id object;
static Class cls;
static SEL plain, hooked;
static atomic_long signals, handled;

static long add_one(METHOD, long x) { return x + 1; }
static void count(UNUSED aspect_info_t *info, UNUSED void *context) { handled++; }
static long call(SEL sel) { return ((long (*)(id, SEL, long))objc_msgSend)(object, sel, 1); }

static void on_signal(UNUSED int number) {
    CHECK(call(plain) == 2 && call(hooked) == 2);
    CHECK(object_getClass(object) == cls && *class_getName(cls) == 'A' && *sel_getName(plain) == 'p');
    objc_release(objc_retain(object));
    signals++;
}

int main(void) {
    cls = make_class("NSObject", "Adder");
    ADD_METHOD(cls, "plain:", add_one, "q@:q");
    ADD_METHOD(cls, "hooked:", add_one, "q@:q");
    plain = sel_registerName("plain:"), hooked = sel_registerName("hooked:");
    CHECK(aspect_hookClass(cls, hooked, AspectPositionBefore, count, NULL, NULL, NULL));
    object = class_createInstance(cls, 0);
    on_signal(0);

    signal(SIGALRM, on_signal);
    long interval = is_native() ? 50 : 5000, calls = 0;
    setitimer(ITIMER_REAL, &(struct itimerval){{0, interval}, {0, interval}}, NULL);
    for (; signals < scaled(3000); calls++) {
        Class passing = make_class("NSObject", "Passing");
        id weak, other = SEND(id, passing, "new");
        objc_initWeak(&weak, other);
        objc_sync_enter(object);
        CHECK(objc_getClass("Adder") == cls && call(hooked) == 2);
        objc_sync_exit(object);
        objc_release(other);
        objc_disposeClassPair(passing);
    }
    signal(SIGALRM, SIG_IGN);
    CHECK_EQUAL(handled, calls + signals);
    CHECK_EQUAL(retain_count(object), 1);
}
