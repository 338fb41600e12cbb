// What a thread autoreleases outside any pool is released when the thread ends.
#import "objc/objc-check.h"
#include <pthread.h>

static int deaths;

@interface Mortal : NSObject
@end
@implementation Mortal
- (void)dealloc { deaths++; }
@end

// With `volatile`, the optimizer cannot release the object at once.
static void autorelease_one(void) { UNUSED __autoreleasing Mortal *volatile mortal = [Mortal new]; }

static void *work(UNUSED void *argument) {
    int before = deaths;
    autorelease_one();
    @autoreleasepool {
        autorelease_one();
    }
    CHECK(deaths == before + 1);
    return NULL;
}

int main(void) {
    @autoreleasepool {
        [Mortal class];
        for (int round = 1; round <= 3; round++) {
            pthread_t thread;
            CHECK(pthread_create(&thread, NULL, work, NULL) == 0);
            CHECK(pthread_join(thread, NULL) == 0);
            CHECK(deaths == 2 * round);
        }
    }
}
