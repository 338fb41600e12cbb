// The runtime's pools and Base's are the same pools, for the objects of both.
#include "counter.h"
#include <objc/invocation.h>

// One of the runtime's own objects, which takes a Counter with it when it dies.
static id own_object(void) {
    id object = objrt_invocationCreate(objrt_signatureWithTypes("v@:"));
    Counter *witness = [Counter new];
    objc_setAssociatedObject(object, "witness", witness, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    [witness release];
    return object;
}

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
