// Every copy of a weak variable is cleared, also one made while its object is dying.
#import "objc-check.h"
#include <pthread.h>
#include <stdatomic.h>

enum { COPIES = 12, ROUNDS = 3000 };

static __weak id shared;
static atomic_bool is_done;

static void *copy_shared(UNUSED void *unused) {
    while (!is_done) {
        __weak id copy = shared;
        for (int i = 0; i < 4; i++) {
            id object = copy;
            CHECK(!object || object_getClass(object) == NSObject.class);
        }
        sched_yield();
    }
    return NULL;
}

int main(void) {
    __attribute__((objc_precise_lifetime)) id object = [NSObject new];
    __weak id original = object;
    int (^copies[COPIES])(void);
    for (int i = 0; i < COPIES; i++) copies[i] = ^{ return original != nil; };
    for (int i = 0; i < COPIES; i += 2) copies[i] = nil;
    for (int i = 1; i < COPIES; i += 2) CHECK(copies[i]());
    object = nil;
    for (int i = 1; i < COPIES; i += 2) CHECK(!copies[i]());

    pthread_t other;
    CHECK(!pthread_create(&other, NULL, copy_shared, NULL));
    for (int round = 0; round < ROUNDS; round++) shared = object = [NSObject new];
    is_done = true;
    pthread_join(other, NULL);
}
