// Objects that are counted, for tests that build with and without ARC.
#ifndef TRACKED_H
#define TRACKED_H

#include "check.h"
#include <objc/NSObject.h>
#include <objc/objc-exception.h>

#if __has_feature(objc_arc)
#define AUTORELEASED(object) (object)
#define RETAINED(object) (object)
#define SUPER_DEALLOC()
#else
#define AUTORELEASED(object) [(object) autorelease]
#define RETAINED(object) [(object) retain]
#define SUPER_DEALLOC() [super dealloc]
#endif

static int alive;

@interface Tracked : NSObject
+ (instancetype)make;
@end

@implementation Tracked
+ (instancetype)make {
    __atomic_add_fetch(&alive, 1, __ATOMIC_RELAXED);
    return AUTORELEASED([self new]);
}
- (void)dealloc {
    __atomic_sub_fetch(&alive, 1, __ATOMIC_RELAXED);
    SUPER_DEALLOC();
}
@end

@interface Problem : Tracked
@end
@implementation Problem
@end

__attribute__((noinline, unused)) static void fail(void) { @throw [Problem make]; }

#define CHECK_THROWS(type, ...)                            \
    do {                                                   \
        int caught_ = 0;                                   \
        @try {                                             \
            __VA_ARGS__;                                   \
        } @catch (type * exception_) {                     \
            caught_ = 1;                                   \
        }                                                  \
        if (!caught_) FAIL("no " #type ": " #__VA_ARGS__); \
    } while (0)

// Runs a test in a pool of its own, after which every object must be gone.
#define RUN(test)                                                   \
    do {                                                            \
        @autoreleasepool {                                          \
            test();                                                 \
        }                                                           \
        if (alive) FAIL("%s leaves %d objects alive", #test, alive); \
    } while (0)

#endif
