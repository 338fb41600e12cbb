// Measures a method while several threads call it, failed calls included, and reports once the last
// call has ended.
#include <objc/objc-arc.h>
#include <objc/objc-exception.h>
#include <objc/typed.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum { THREADS = 3, REQUESTS = 20, BUCKETS = 24 };

// Bucket n counts the calls that took under 2^n microseconds.
typedef struct {
    const char *name;
    _Atomic long buckets[BUCKETS], failures;
    long reported;
} Histogram;

static void serve(id self, __attribute__((unused)) SEL _cmd, int request) {
    nanosleep(&(struct timespec){.tv_nsec = request % 10 ? 50000 : 3000000}, NULL);
    if (request == 13) objc_exception_throw(self);
}

static long microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

// The method does not call itself, so a thread has one call open at most.
static _Thread_local long start;

static void start_timer(__attribute__((unused)) aspect_info_t *info, __attribute__((unused)) void *context) {
    start = microseconds();
}

static void stop_timer(aspect_info_t *info, void *context) {
    long elapsed = microseconds() - start;
    int bucket = 0;
    while (bucket < BUCKETS - 1 && elapsed >> bucket) bucket++;
    ((Histogram *)context)->buckets[bucket]++;
    ((Histogram *)context)->failures += aspect_getException(info) != nil;
}

// No handler is running by now, so the figures are complete.
static void report(void *context) {
    Histogram *histogram = context;
    printf("%s: %ld calls threw\n", histogram->name, histogram->failures);
    for (int i = 0; i < BUCKETS; i++) {
        long calls = histogram->buckets[i];
        if (calls) printf("  under %7ld us: %ld calls\n", 1L << i, calls);
        histogram->reported += calls;
    }
}

static id server;

static void send_request(void *request) { OBJRT_SEND(void, server, "serve:", *(int *)request); }

static void *client(__attribute__((unused)) void *argument) {
    for (int i = 0; i < REQUESTS; i++) objc_release(objrt_try(send_request, &i));
    return NULL;
}

int main(void) {
    SEL sel = sel_registerName("serve:");
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Server", 0);
    OBJRT_ADD_METHOD(cls, sel, serve, void, int);
    objc_registerClassPair(cls);
    server = class_createInstance(cls, 0);

    Histogram histogram = {.name = "-[Server serve:]"};
    aspect_hookClass(cls, sel, AspectPositionBefore, start_timer, NULL, NULL, NULL);
    aspect_token_t monitor = aspect_hookClass(cls, sel, AspectPositionAfter | AspectOptionAlways,
                                              stop_timer, &histogram, report, NULL);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, client, NULL);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    aspect_remove(monitor, NULL);

    objc_release(server);
    return histogram.reported == THREADS * REQUESTS && histogram.failures == THREADS ? 0 : 1;
}
