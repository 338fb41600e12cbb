// A class gains an override while its hooked method is being sent. The superclass's hook is
// reached either directly or by the override's `super` call: once, never twice or not at all.
#include "trail.h"
#include <pthread.h>
#include <sched.h>
#include <unistd.h>

enum { ROUNDS = 12 };

static Class base;
static id _Atomic receiver;
static _Atomic long sends;
static int runs;

// Pausing at each allocation lets the sender see every stage of a change, even on one core.
static _Thread_local volatile bool is_dawdling;
void *__libc_malloc(size_t size);

void *malloc(size_t size) {
    if (is_dawdling) usleep(200);
    return __libc_malloc(size);
}

static void body(METHOD) {}
static void count(UNUSED aspect_info_t *info, UNUSED void *context) { runs++; }
static void pass_on(aspect_info_t *info, UNUSED void *context) { aspect_invokeOriginal(info); }

static void override(METHOD) {
    ((void (*)(struct objc_super *, SEL))objc_msgSendSuper)(&(struct objc_super){self, base}, _cmd);
}

static void *send_all_along(void *sel) {
    for (id object; (object = receiver);) {
        runs = 0;
        ((void (*)(id, SEL))objc_msgSend)(object, sel);
        CHECK_EQUAL(runs, 1);
        if (++sends % 256 == 0) sched_yield();
    }
    return NULL;
}

int main(void) {
    base = make_class("NSObject", "Base");
    ADD_METHOD(base, "m", body, "v@:");
    hook_class(base, "m", BEFORE, count, NULL);
    id objects[ROUNDS];
    for (int i = 0; i < ROUNDS; i++) {
        char name[32];
        snprintf(name, sizeof name, "Derived%d", i);
        objects[i] = SEND(id, make_class("Base", name), "new");
        hook_class(object_getClass(objects[i]), "m", i % 3 | HIERARCHY, pass_on, NULL);
    }

    pthread_t sender;
    receiver = objects[0];
    CHECK(!pthread_create(&sender, NULL, send_all_along, SELECTOR("m")));
    for (int i = 0; i < ROUNDS; i++) {
        receiver = objects[i];
        for (long before = sends; sends < before + 2;) sched_yield();
        is_dawdling = true;
        ADD_METHOD(object_getClass(objects[i]), "m", override, "v@:");
        is_dawdling = false;
    }
    receiver = nil;
    pthread_join(sender, NULL);
    for (int i = 0; i < ROUNDS; i++) objc_release(objects[i]);
}
