// A hook with automatic removal runs exactly once, also under recursion and racing threads.
#include "trail.h"
#include <pthread.h>

enum { THREADS = 4, ROUNDS = 300 };

static id object;
static pthread_barrier_t barrier;
static _Atomic int runs, bodies, releases;

static long descend(METHOD, long depth) {
    bodies++;
    return depth ? 1 + SEND(long, self, "descend:", depth - 1) : 0;
}

static void count(aspect_info_t *info, UNUSED void *context) {
    runs++;
    aspect_invokeOriginal(info);
}

static void released(UNUSED void *context) { releases++; }

static aspect_token_t install(int round) {
    SEL sel = SELECTOR("descend:");
    unsigned options = round % 3 | ONCE;
    runs = bodies = releases = 0;
    if (round % 2) return aspect_hookObject(object, sel, options, count, NULL, released, NULL);
    return aspect_hookClass(object_getClass(object), sel, options, count, NULL, released, NULL);
}

static void *race(UNUSED void *argument) {
    for (int round = 0; round < ROUNDS; round++) {
        pthread_barrier_wait(&barrier);
        CHECK_EQUAL(SEND(long, object, "descend:", 1L), 1);
        pthread_barrier_wait(&barrier);
    }
    return NULL;
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "descend:", descend, "q@:q");
    object = SEND(id, cls, "new");
    for (int round = 0; round < 6; round++) {
        aspect_token_t token = install(round);
        CHECK_EQUAL(SEND(long, object, "descend:", 5L), 5);
        CHECK(runs == 1 && bodies == 6 && releases == 1 && !aspect_isInstalled(token));
    }

    pthread_t threads[THREADS];
    pthread_barrier_init(&barrier, NULL, THREADS + 1);
    for (int i = 0; i < THREADS; i++) CHECK(!pthread_create(&threads[i], NULL, race, NULL));
    for (int round = 0; round < ROUNDS; round++) {
        install(round);
        pthread_barrier_wait(&barrier);
        pthread_barrier_wait(&barrier);
        CHECK(runs == 1 && bodies == 2 * THREADS && releases == 1);
        CHECK(object_getClass(object) == cls);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    objc_release(object);
}
