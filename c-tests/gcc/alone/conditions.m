// A broadcast wakes every waiter, and the condition can be freed as soon as it has been made.
#include "root.h"
#include <objc/thr.h>
#include <pthread.h>
#include <sched.h>

enum { ROUNDS = 200, WAITERS = 2 };

static objc_mutex_t mutex;
static objc_condition_t condition;
static int waiting, is_open;

static void *wait_until_open(void *argument) {
    objc_mutex_lock(mutex);
    waiting++;
    // The main thread now queues for the mutex, and may get it before this one is asleep.
    sched_yield();
    while (!is_open) EXPECT(objc_condition_wait(condition, mutex) == 0);
    objc_mutex_unlock(mutex);
    return argument;
}

int main(void) {
    mutex = objc_mutex_allocate(), condition = objc_condition_allocate();
    for (int round = 0; round < ROUNDS; round++) {
        pthread_t threads[WAITERS];
        waiting = is_open = 0;
        for (int i = 0; i < WAITERS; i++)
            EXPECT(pthread_create(&threads[i], NULL, wait_until_open, NULL) == 0);
        for (objc_mutex_lock(mutex); waiting < WAITERS; objc_mutex_lock(mutex)) {
            objc_mutex_unlock(mutex);
            sched_yield();
        }
        is_open = 1;
        EXPECT(objc_condition_broadcast(condition) == 0);
        EXPECT(objc_condition_deallocate(condition) == 0);
        condition = objc_condition_allocate();
        objc_mutex_unlock(mutex);
        for (int i = 0; i < WAITERS; i++) pthread_join(threads[i], NULL);
    }
    return 0;
}
