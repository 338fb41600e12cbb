// Threads, recursive mutexes, conditions and the allocator.
#include "root.h"
#include <objc/thr.h>

static objc_mutex_t mutex, held;
static objc_condition_t finished;
static int workers, total, announcements;

static void announce(void) {
    announcements++;
}

@interface Worker : Root
@end
@implementation Worker
- (id)work:(id)argument {
    EXPECT(argument == self && !objc_thread_get_data());
    EXPECT(objc_mutex_trylock(held) == -1 && objc_mutex_unlock(held) == -1);
    for (int i = 0; i < 1000; i++) {
        objc_mutex_lock(mutex);
        total++;
        objc_mutex_unlock(mutex);
    }
    objc_mutex_lock(mutex);
    workers--;
    objc_condition_signal(finished);
    objc_mutex_unlock(mutex);
    objc_thread_exit();
    abort();
}
@end

int main(void) {
    mutex = objc_mutex_allocate(), held = objc_mutex_allocate();
    finished = objc_condition_allocate();
    EXPECT(objc_mutex_lock(held) == 1 && objc_mutex_trylock(held) == 2);
    EXPECT(held->owner == objc_thread_id() && held->depth == 2);
    EXPECT(objc_condition_wait(finished, held) == -1 && objc_mutex_unlock(held) == 1);
    EXPECT(objc_thread_set_data(&total) == 0 && objc_thread_get_data() == &total);
    EXPECT(objc_thread_set_priority(OBJC_THREAD_LOW_PRIORITY) == 0);
    EXPECT(objc_thread_get_priority() == 0 && !objc_set_thread_callback(announce));

    id worker = [Worker new];
    objc_mutex_lock(mutex);
    for (; workers < 3; workers++) EXPECT(objc_thread_detach(@selector(work:), worker, worker));
    while (workers) EXPECT(objc_condition_wait(finished, mutex) == 0);
    EXPECT(total == 3000 && announcements == 1 && objc_mutex_unlock(mutex) == 0);
    EXPECT(objc_condition_deallocate(finished) == 0 && objc_mutex_deallocate(mutex) == 1);
    EXPECT(objc_mutex_lock(NULL) == -1);

    char *memory = objc_realloc(objc_calloc(2, 4), 64);
    EXPECT(memory[7] == 0);
    objc_free(memory);
    object_dispose(worker);
    return 0;
}
