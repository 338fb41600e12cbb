// os_unfair_lock excludes other threads, lets them sleep, keeps errno, and aborts on misuse.
#include "threads.h"
#include <os/lock.h>
#include <time.h>

static os_unfair_lock lock = OS_UNFAIR_LOCK_INIT;
static long count;

static void *add(__unused void *argument) {
    for (int i = 0; i < ROUNDS; i++) {
        errno = EDOM;
        os_unfair_lock_lock(&lock);
        CHECK(errno == EDOM);
        os_unfair_lock_assert_owner(&lock);
        increment_slowly(&count);
        errno = EDOM;
        os_unfair_lock_unlock(&lock);
        CHECK(errno == EDOM);
        os_unfair_lock_assert_not_owner(&lock);
    }
    return NULL;
}

static void *sleep_on_it(__unused void *argument) {
    struct timespec spent;
    errno = EDOM;
    os_unfair_lock_lock(&lock);
    CHECK(errno == EDOM && count == -1);
    os_unfair_lock_unlock(&lock);
    CHECK(clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent) == 0);
    CHECK(spent.tv_sec == 0 && spent.tv_nsec < 50000000);
    return NULL;
}

static void *find_it_held(__unused void *argument) {
    CHECK(!os_unfair_lock_trylock(&lock));
    os_unfair_lock_assert_not_owner(&lock);
    return NULL;
}

static void *unlock(__unused void *argument) {
    os_unfair_lock_unlock(&lock);
    return NULL;
}

static void lock_twice(void) { os_unfair_lock_lock(&lock), os_unfair_lock_lock(&lock); }
static void unlock_unheld(void) { unlock(NULL); }
static void unlock_elsewhere(void) { os_unfair_lock_lock(&lock), on_threads(1, unlock); }
static void claim_unheld(void) { os_unfair_lock_assert_owner(&lock); }
static void deny_held(void) { os_unfair_lock_lock(&lock), os_unfair_lock_assert_not_owner(&lock); }
static void ignore(__unused int number) {}

int main(void) {
    CHECK(sizeof lock == 4);
    CHECK(aborts_with(lock_twice, "holds the lock already"));
    CHECK(aborts_with(unlock_unheld, "os_unfair_lock_unlock"));
    CHECK(aborts_with(unlock_elsewhere, "os_unfair_lock_unlock"));
    CHECK(aborts_with(claim_unheld, "os_unfair_lock_assert_owner"));
    CHECK(aborts_with(deny_held, "os_unfair_lock_assert_not_owner"));

    on_threads(THREADS, add);
    CHECK(count == THREADS * ROUNDS);

    lock = OS_UNFAIR_LOCK_INIT;
    CHECK(os_unfair_lock_trylock(&lock) && !os_unfair_lock_trylock(&lock));
    on_threads(1, find_it_held);

    // A signal makes the waiter's system call fail, which it must neither show nor take for the lock.
    static struct sigaction action;
    action.sa_handler = ignore;
    pthread_t waiter;
    CHECK(sigaction(SIGUSR1, &action, NULL) == 0);
    CHECK(pthread_create(&waiter, NULL, sleep_on_it, NULL) == 0);
    for (int i = 0; i < 4; i++) usleep(30000), pthread_kill(waiter, SIGUSR1);
    count = -1;
    os_unfair_lock_unlock(&lock);
    CHECK(pthread_join(waiter, NULL) == 0);
}
