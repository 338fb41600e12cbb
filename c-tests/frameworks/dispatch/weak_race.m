// A weak load that races with the last release of a queue gives nil or a live queue.
#import <Foundation/Foundation.h>

#include <pthread.h>

#include "check.h"

static __weak dispatch_queue_t latest;
static _Atomic bool is_done;

static void *load(UNUSED void *unused) {
    while (!is_done) {
        dispatch_queue_t queue = latest;
        if (queue) CHECK_TEXT(dispatch_queue_get_label(queue), "short-lived");
    }
    return NULL;
}

int main(void) {
    pthread_t loader;
    pthread_create(&loader, NULL, load, NULL);
    for (int i = 0; i < 100000; i++) {
        dispatch_queue_t queue = dispatch_queue_create("short-lived", NULL);
        latest = queue;
    }
    is_done = true;
    pthread_join(loader, NULL);
    CHECK(!latest);
}
