// The runtime's pools and Base's are the same pools, for the objects of both.
#include "counter.h"

static void fill_pool(void) {
    deaths = 0;
    [[Counter new] autorelease];
    objc_autoreleaseReturnValue([Counter new]);
    objc_autorelease(own_object());
    objc_autoreleaseReturnValue(own_object());
    EXPECT(deaths == 0);
}

int main(void) {
    void *token = objc_autoreleasePoolPush();
    fill_pool();
    objc_autoreleasePoolPop(token);
    EXPECT(deaths == 4);

    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    objc_autoreleasePoolPush();
    fill_pool();
    [pool drain];
    EXPECT(deaths == 4);
    return 0;
}
