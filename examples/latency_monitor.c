// Measures a method while several threads call it, and reports once the last call has ended.
#include <objc/aspects.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>

enum { THREADS = 3, REQUESTS = 20, BUCKETS = 24 };

// Bucket n counts the calls that took under 2^n microseconds.
typedef struct {
    const char *name;
    _Atomic long buckets[BUCKETS];
    long reported;
} Histogram;

static void serve(__attribute__((unused)) id self, __attribute__((unused)) SEL _cmd, int request) {
    nanosleep(&(struct timespec){.tv_nsec = request % 10 ? 50000 : 3000000}, NULL);
}

static long microseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

static void measure(aspect_info_t *info, void *context) {
    long start = microseconds();
    aspect_invokeOriginal(info);
    long elapsed = microseconds() - start;
    int bucket = 0;
    while (bucket < BUCKETS - 1 && elapsed >> bucket) bucket++;
    ((Histogram *)context)->buckets[bucket]++;
}

// No handler is running by now, so the figures are complete.
static void report(void *context) {
    Histogram *histogram = context;
    puts(histogram->name);
    for (int i = 0; i < BUCKETS; i++) {
        long calls = histogram->buckets[i];
        if (calls) printf("  under %7ld us: %ld calls\n", 1L << i, calls);
        histogram->reported += calls;
    }
}

static void *client(void *server) {
    SEL sel = sel_registerName("serve:");
    for (int i = 0; i < REQUESTS; i++) ((void (*)(id, SEL, int))objc_msgSend)(server, sel, i);
    return NULL;
}

int main(void) {
    SEL sel = sel_registerName("serve:");
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Server", 0);
    class_addMethod(cls, sel, (IMP)serve, "v@:i");
    objc_registerClassPair(cls);
    id server = class_createInstance(cls, 0);

    Histogram histogram = {.name = "-[Server serve:]"};
    aspect_token_t monitor =
        aspect_hookClass(cls, sel, AspectPositionInstead, measure, &histogram, report, NULL);
    pthread_t threads[THREADS];
    for (int i = 0; i < THREADS; i++) pthread_create(&threads[i], NULL, client, server);
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    aspect_remove(monitor, NULL);

    objc_release(server);
    return histogram.reported == THREADS * REQUESTS ? 0 : 1;
}
