// The OSAtomic functions give Darwin's results, and lose nothing between threads.
#include "threads.h"
#include <libkern/OSAtomic.h>

struct node {
    long visits;
    struct node *link;
};

static volatile int32_t added, swapped;
static volatile int64_t wide;
static OSSpinLock lock = OS_SPINLOCK_INIT;
static long guarded;
static OSQueueHead queue = OS_ATOMIC_QUEUE_INIT;

static void enqueue(struct node *node) { OSAtomicEnqueue(&queue, node, offsetof(struct node, link)); }
static struct node *dequeue(void) {
    return (struct node *)OSAtomicDequeue(&queue, offsetof(struct node, link));
}

static void *contend(__unused void *argument) {
    for (int i = 0; i < ROUNDS; i++) {
        OSAtomicIncrement32(&added);
        OSAtomicAdd64Barrier(1LL << 32, &wide);
        int32_t seen;
        do seen = OSAtomicAdd32(0, &swapped);
        while (!OSAtomicCompareAndSwap32Barrier(seen, seen + 1, &swapped));

        OSSpinLockLock(&lock);
        increment_slowly(&guarded);
        OSSpinLockUnlock(&lock);

        struct node *node = dequeue();
        CHECK(node);
        increment_slowly(&node->visits);
        enqueue(node);
    }
    return NULL;
}

static void *unlock(__unused void *argument) {
    OSSpinLockUnlock(&lock);
    return NULL;
}

int main(void) {
    int32_t small = INT32_MAX;
    CHECK(OSAtomicIncrement32Barrier(&small) == INT32_MIN);
    CHECK(OSAtomicDecrement32(&small) == INT32_MAX);
    int64_t large = 0;
    CHECK(OSAtomicDecrement64(&large) == -1 && OSAtomicIncrement64(&large) == 0);
    CHECK(!OSAtomicCompareAndSwap64(1, 2, &large));
    CHECK(OSAtomicCompareAndSwap64(0, 3, &large) && large == 3);
    void *pointer = NULL;
    CHECK(OSAtomicCompareAndSwapPtr(NULL, &large, &pointer) && pointer == &large);
    CHECK(!OSAtomicCompareAndSwapPtrBarrier(NULL, &small, &pointer) && pointer == &large);

    uint32_t bits = 12;
    CHECK(OSAtomicOr32(1, &bits) == 13 && OSAtomicOr32Orig(2, &bits) == 13);
    CHECK(OSAtomicAnd32(7, &bits) == 7 && OSAtomicAnd32OrigBarrier(3, &bits) == 7);
    CHECK(OSAtomicXor32(5, &bits) == 6 && OSAtomicXor32Orig(6, &bits) == 6 && bits == 0);
    uint8_t bytes[2] = {0, 0};
    CHECK(!OSAtomicTestAndSet(9, bytes) && bytes[0] == 0 && bytes[1] == 0x40);
    CHECK(OSAtomicTestAndSetBarrier(9, bytes) && OSAtomicTestAndClear(9, bytes));
    CHECK(!OSAtomicTestAndClear(9, bytes) && bytes[1] == 0);
    OSMemoryBarrier();

    CHECK(OSSpinLockTry(&lock) && !OSSpinLockTry(&lock));
    on_threads(1, unlock);
    CHECK(lock == 0);

    static struct node nodes[THREADS];
    CHECK(!dequeue());
    for (int i = 0; i < THREADS; i++) enqueue(&nodes[i]);
    CHECK(dequeue() == &nodes[THREADS - 1]);
    enqueue(&nodes[THREADS - 1]);

    on_threads(THREADS, contend);
    const int total = THREADS * ROUNDS;
    CHECK(added == total && swapped == total && wide == (int64_t)total << 32 && guarded == total);
    long visits = 0;
    for (int i = 0; i < THREADS; i++) visits += dequeue()->visits;
    CHECK(visits == total && !dequeue());
}
