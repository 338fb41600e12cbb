// An exchange is atomic against method_setImplementation: no IMP is ever lost or doubled.
#include <pthread.h>
#include <stdatomic.h>

#include "check.h"

static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }
static long four(METHOD) { return 4; }

static Method first, second;
static atomic_bool is_done;

static void *exchange(UNUSED void *unused) {
    for (int i = 0; i < 100000; i++) method_exchangeImplementations(first, second);
    is_done = true;
    return NULL;
}

static long value_of(IMP imp) { return ((long (*)(id, SEL))imp)(nil, NULL); }

int main(void) {
    Class cls = make_class("NSObject", "Pair");
    ADD_METHOD(cls, "first", one, "q@:");
    ADD_METHOD(cls, "second", two, "q@:");
    first = class_getInstanceMethod(cls, sel_registerName("first"));
    second = class_getInstanceMethod(cls, sel_registerName("second"));

    pthread_t thread;
    pthread_create(&thread, NULL, exchange, NULL);
    IMP spare = (IMP)four;
    for (long i = 0; i < 2000000 && !is_done; i++) spare = method_setImplementation(first, spare);
    pthread_join(thread, NULL);

    long all = value_of(spare) | value_of(method_getImplementation(first)) |
               value_of(method_getImplementation(second));
    CHECK_EQUAL(all, 7);
    return 0;
}
