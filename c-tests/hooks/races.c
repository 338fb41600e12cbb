// While hooks come and go, each send takes the whole old path or the whole new one, and no
// handler runs on a context that has been released.
#include "trail.h"
#include <pthread.h>
#include <sched.h>

enum { SENDERS = 3, ROUNDS = 500, FIXED = 1, OUTER = 2, INNER = 4, LIVE = 0x600d };

static id object;
static _Atomic int is_done, releases;
static _Atomic long sends;
static _Thread_local int seen;

static long body(METHOD, long value) { return value + 1; }

static void mark(aspect_info_t *info, void *context) {
    int *words = context;
    CHECK(!(seen & words[0]));
    seen |= words[0];
    aspect_invokeOriginal(info);
    CHECK_EQUAL(words[1], LIVE);
}

static void release(void *context) {
    ((volatile int *)context)[1] = 0;
    free(context);
    releases++;
}

static aspect_token_t install(Class cls, unsigned position, int bit) {
    int *words = malloc(2 * sizeof *words);
    words[0] = bit;
    words[1] = LIVE;
    SEL sel = SELECTOR("m:");
    return cls ? aspect_hookClass(cls, sel, position, mark, words, release, NULL)
               : aspect_hookObject(object, sel, position, mark, words, release, NULL);
}

static void *send_all_along(UNUSED void *argument) {
    for (long i = 0; !is_done; i++) {
        seen = 0;
        CHECK_EQUAL(SEND(long, object, "m:", i), i + 1);
        // The inner hook is only ever there while the outer one is.
        CHECK(seen == FIXED || seen == (FIXED | OUTER) || seen == (FIXED | OUTER | INNER));
        sends++;
        if (i % 64 == 0) sched_yield();
    }
    return NULL;
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "m:", body, "q@:q");
    object = SEND(id, cls, "new");
    aspect_token_t fixed = install(cls, AFTER, FIXED);
    pthread_t threads[SENDERS];
    for (int i = 0; i < SENDERS; i++) CHECK(!pthread_create(&threads[i], 0, send_all_along, 0));

    for (int round = 0; round < ROUNDS; round++) {
        Class target = round % 2 ? cls : Nil;
        aspect_token_t outer = install(target, round % 3, OUTER);
        aspect_token_t inner = install(target, round / 3 % 3, INNER);
        for (long before = sends; round % 8 < 2 && sends == before;) sched_yield();
        unhook(inner);
        unhook(outer);
    }
    is_done = 1;
    for (int i = 0; i < SENDERS; i++) pthread_join(threads[i], NULL);
    unhook(fixed);
    CHECK_EQUAL(releases, 2 * ROUNDS + 1);
    objc_release(object);
}
