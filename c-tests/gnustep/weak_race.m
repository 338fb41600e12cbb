// A weak load gives a live object or nil, while another thread releases it and during dealloc.
#include "counter.h"
#include <pthread.h>
#include <sched.h>

enum { ROUNDS = 100000 };
static id weak;
static int finished, loaded;

static void expect_nil(void) {
    EXPECT(!objc_loadWeakRetained(&weak));
}

// Its first weak reference comes too late. The object that gets its address next may have one.
@interface Late : NSObject
@end
@implementation Late
- (void)dealloc {
    id late;
    EXPECT(!objc_initWeak(&late, self) && !objc_loadWeakRetained(&late));
    [super dealloc];
    id next = [NSObject new];
    EXPECT(objc_storeWeak(&late, next) == next);
    [next release];
}
@end

static void *load(void *unused) {
    while (!__atomic_load_n(&finished, __ATOMIC_SEQ_CST)) {
        Counter *counter = objc_loadWeakRetained(&weak);
        EXPECT(!counter || counter->value == 1);
        [counter release];
        if (counter) __atomic_store_n(&loaded, 1, __ATOMIC_SEQ_CST);
        else sched_yield();
    }
    return NULL;
}

int main(void) {
    Counter *counter = [Counter new];
    counter->while_dying = expect_nil;
    objc_initWeak(&weak, counter);
    [[counter retain] release];
    EXPECT(objc_loadWeakRetained(&weak) == counter && [counter retainCount] == 2);
    [counter release];
    [counter release];
    EXPECT(deaths == 1 && IS_CLEARED(weak));

    [[Late new] release];

    // These ignore `release`, and so never die.
    id immortals[] = {[NSNull null], @"a literal", [Counter class]};
    for (int i = 0; i < 3; i++) {
        objc_storeWeak(&weak, immortals[i]);
        [immortals[i] release];
        EXPECT(objc_loadWeakRetained(&weak) == immortals[i]);
    }
    objc_storeWeak(&weak, nil);

    pthread_t loader;
    pthread_create(&loader, NULL, load, NULL);
    for (int round = 0; round < ROUNDS; round++) {
        counter = [Counter new];
        counter->value = 1;
        objc_storeWeak(&weak, counter);
        while (!__atomic_load_n(&loaded, __ATOMIC_SEQ_CST)) sched_yield();
        [counter release];
    }
    __atomic_store_n(&finished, 1, __ATOMIC_SEQ_CST);
    pthread_join(loader, NULL);
    EXPECT(deaths == 1 + ROUNDS && IS_CLEARED(weak));
    return 0;
}
