// An exception leaves each kind of code that the runtime calls, and nothing stays locked.
#include "tracked.h"
#include <objc/objc-sync.h>
#include <pthread.h>

typedef struct {
    long words[5];
} Big;

@interface Thrower : Tracked
@end
@implementation Thrower
- (void)plain { fail(); }
- (Big)big { @throw [Problem make]; }
- (long double)extended { @throw [Problem make]; }
@end

@interface Heir : Thrower
@end
@implementation Heir
- (void)plain { [super plain]; }
@end

// The first round misses the cache.
static void through_sends(void) {
    Heir *heir = [Heir make];
    for (int round = 0; round < 2; round++) {
        CHECK_THROWS(Problem, [heir plain]);
        CHECK_THROWS(Problem, [heir big]);
        CHECK_THROWS(Problem, [heir extended]);
        CHECK_THROWS(Problem, [heir performSelector:@selector(fromBlock)]);
    }
}

static int initializations;

@interface Fragile : NSObject
@end
@implementation Fragile
+ (void)initialize {
    if (initializations++ == 0) fail();
}
+ (long)answer { return 42; }
@end

static void *ask_fragile(UNUSED void *argument) { return (void *)[Fragile answer]; }

static void through_initialize(void) {
    CHECK_THROWS(Problem, [Fragile answer]);
    pthread_t other;
    void *answer;
    CHECK(!pthread_create(&other, NULL, ask_fragile, NULL) && !pthread_join(other, &answer));
    CHECK_EQUAL(answer, 42);
    CHECK_EQUAL([Fragile answer], 42);
    CHECK_EQUAL(initializations, 1);
}

@interface Lazy : Tracked
@end
@interface Lazy (Resolved)
- (int)late;
@end
@implementation Lazy
+ (BOOL)resolveInstanceMethod:(SEL)selector {
    static int attempts;
    if (!sel_isEqual(selector, @selector(late))) return NO;
    if (attempts++ == 0) fail();
    return class_addMethod(self, selector, imp_implementationWithBlock(^{ return 7; }), "i@:");
}
@end

static void through_the_resolver(void) {
    Lazy *lazy = [Lazy make];
    CHECK_THROWS(Problem, [lazy late]);
    CHECK_EQUAL([lazy late], 7);
}

static void out_of_synchronized(void) {
    id lock = [Tracked make];
    CHECK_THROWS(Problem, @synchronized(lock) { fail(); });
    CHECK_EQUAL(objc_sync_exit(lock), OBJC_SYNC_NOT_OWNING_THREAD_ERROR);
}

// Unwinding pops no pool; popping an outer one takes the inner ones with it.
static void out_of_a_pool(void) {
    CHECK_THROWS(Problem, @autoreleasepool { [Tracked make], fail(); });
}

int main(void) {
    IMP thrower = imp_implementationWithBlock(^{ fail(); });
    ADD_METHOD([Thrower class], "fromBlock", thrower, "@@:");
    RUN(through_sends);
    RUN(through_initialize);
    RUN(through_the_resolver);
    RUN(out_of_synchronized);
    RUN(out_of_a_pool);
}
