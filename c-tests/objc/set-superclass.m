// A class that has begun +initialize never ends up under one that has not.
#import "objc-check.h"
#include <pthread.h>

#define CLASS(name, body)                    \
    @interface name : NSObject               \
    @end                                     \
    @implementation name                     \
    +(void)initialize { note(#name); body; } \
    @end

CLASS(First, )
CLASS(Second, )
CLASS(Moved, )
CLASS(Mover, class_setSuperclass(self, objc_getClass("Second")))

static void *send(UNUSED void *unused) { return (__bridge void *)[Mover class]; }

int main(void) {
    class_setSuperclass([Moved class], objc_getClass("First"));
    CHECK_NOTES("Moved First");
    [Mover class];
    CHECK_NOTES("Mover Second");

    pthread_t other;
    void *seen = NULL;
    CHECK(!pthread_create(&other, NULL, send, NULL) && !pthread_join(other, &seen));
    CHECK(seen == (__bridge void *)[Mover class]);
}
