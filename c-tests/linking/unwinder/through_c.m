// The first exception of the process comes from the runtime's unwinder, and passes a frame that
// uses the program's.
#include "check.h"
#import <objc/NSObject.h>

void call_with_cleanup(void (*body)(void), int *cleanups);

static void fail(void) {
    @throw [NSObject class];
}

int main(void) {
    static int cleanups;
    @try {
        call_with_cleanup(fail, &cleanups);
    } @catch (id thrown) {
        CHECK(thrown == [NSObject class] && cleanups == 1);
        return 0;
    }
    return 1;
}
