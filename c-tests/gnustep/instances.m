// objrt_copyInstances finds Base's objects while they live, also as other threads release them.
#include "counter.h"
#include <pthread.h>

enum { SEARCHES = 20, HELD = 16 };
static int finished;

// It lowers its count by itself, as NSIndexPath does.
@interface Decrementing : Counter
@end
@implementation Decrementing
- (oneway void)release {
    if (NSDecrementExtraRefCountWasZero(self)) [self dealloc];
}
@end

static unsigned count_instances(Class cls, id wanted) {
    unsigned count, matches = 0;
    id *found = objrt_copyInstances(cls, &count);
    for (unsigned i = 0; i < count; i++) {
        EXPECT(![cls isSubclassOfClass:[Counter class]] || ((Counter *)found[i])->value != -1);
        matches += found[i] == wanted;
        [found[i] release];
    }
    free(found);
    EXPECT(matches == (wanted != nil));
    return count;
}

static void expect_none(void) { EXPECT(count_instances([Counter class], nil) == 0); }

static void *churn(void *unused) {
    id held[HELD] = {nil};
    for (unsigned i = 0; !__atomic_load_n(&finished, __ATOMIC_SEQ_CST); i++) {
        [held[i % HELD] release];
        held[i % HELD] = [(i % 3 ? [Counter class] : [Decrementing class]) new];
        __atomic_fetch_sub(&deaths, 1, __ATOMIC_SEQ_CST);
    }
    for (int i = 0; i < HELD; i++) [held[i] release];
    return NULL;
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Class classes[] = {[Counter class], [Decrementing class]};
    for (int i = 0; i < 2; i++) {
        Counter *counter = [classes[i] new];
        counter->while_dying = expect_none;
        EXPECT(count_instances([Counter class], counter) == 1 && [counter retainCount] == 1);
        [counter release];
        EXPECT(deaths == i + 1);
    }

    // One that is freed with no release, and memory that only looks like an object.
    NSDeallocateObject([Counter alloc]);
    id *likeness = calloc(8, sizeof(id));
    object_setClass((id)&likeness[2], [Counter class]);
    expect_none();
    free(likeness);

    Counter *observed = [Counter new];
    id observer = [NSMutableArray array], weak;
    [observed addObserver:observer forKeyPath:@"value" options:0 context:NULL];
    objc_initWeak(&weak, observed);
    EXPECT(count_instances([Counter class], observed) == 1);
    EXPECT(count_instances([NSArray class], observer) > 0 && count_instances([NSObject class], observed) > 2);
    [observed removeObserver:observer forKeyPath:@"value"];

    pthread_t threads[2];
    deaths = 0;
    for (int i = 0; i < 2; i++) pthread_create(&threads[i], NULL, churn, NULL);
    for (int i = 0; i < SEARCHES; i++) count_instances([Counter class], observed);
    __atomic_store_n(&finished, 1, __ATOMIC_SEQ_CST);
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    [observed release];
    [pool release];
    EXPECT(deaths == 1 && IS_CLEARED(weak));
    return 0;
}
