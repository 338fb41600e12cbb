// A weak load gives a live object or nil, when its class lowers the count with no call to `super`.
#include "counter.h"
#include <pthread.h>
#include <sched.h>

enum { ROUNDS = 20000 };
static id weak;
static int finished, loaded;

@interface Lowering : Counter
@end
@implementation Lowering
- (oneway void)release {
    if (NSDecrementExtraRefCountWasZero(self)) [self dealloc];
}
@end

static void expect_nil(void) {
    EXPECT(!objc_loadWeakRetained(&weak));
}

static void *load(void *unused) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    while (!__atomic_load_n(&finished, __ATOMIC_SEQ_CST)) {
        id object = objc_loadWeakRetained(&weak);
        if ([object isKindOfClass:[Lowering class]]) EXPECT([(Counter *)object value] == 1);
        else EXPECT(!object || [(NSIndexPath *)object length] == 1);
        [object release];
        if (object) __atomic_store_n(&loaded, 1, __ATOMIC_SEQ_CST);
        else sched_yield();
    }
    [pool release];
    return NULL;
}

static void release_while_loading(id object) {
    objc_storeWeak(&weak, object);
    while (!__atomic_load_n(&loaded, __ATOMIC_SEQ_CST)) sched_yield();
    [object release];
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Counter *counter = [Lowering new];
    counter->while_dying = expect_nil;
    objc_initWeak(&weak, counter);
    [[counter retain] release];
    EXPECT(objc_loadWeakRetained(&weak) == counter && [counter retainCount] == 2);
    [counter release];
    [counter release];
    EXPECT(deaths == 1 && IS_CLEARED(weak));

    pthread_t loader;
    pthread_create(&loader, NULL, load, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        counter = [Lowering new];
        counter->value = 1;
        release_while_loading(counter);
        release_while_loading([[NSIndexPath alloc] initWithIndex:round]);
    }
    __atomic_store_n(&finished, 1, __ATOMIC_SEQ_CST);
    pthread_join(loader, NULL);
    EXPECT(deaths == 1 + ROUNDS && IS_CLEARED(weak));
    [pool release];
    return 0;
}
