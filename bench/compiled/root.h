// A root class that needs no Foundation, so that one program runs on any gnustep-2.x runtime.

#include <stdio.h>
#include <stdlib.h>
#include <time.h>

__attribute__((objc_root_class))
@interface Root {
    Class isa;
}
+ (instancetype)alloc;
- (instancetype)init;
- (void)dealloc;
@end

static inline long long nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1000000000LL + now.tv_nsec;
}
