// A handler that waits for another thread to invoke its invocation gives the caller that result.
#import "counted.h"
#include <pthread.h>

@interface Source : NSObject
@end
@implementation Source
- (long)number { return 42; }
- (id)object { return [new_counted(7) autorelease]; }
@end

static void *invoke(void *invocation) {
    @autoreleasepool {
        [(NSInvocation *)invocation invoke];
    }
    return NULL;
}

static void hop(aspect_info_t *info, UNUSED void *context) {
    pthread_t thread;
    CHECK(!pthread_create(&thread, NULL, invoke, aspect_getInvocation(info)));
    CHECK(!pthread_join(thread, NULL));
}

int main(void) {
    @autoreleasepool {
        CHECK(aspect_hookMatching("-[Source number]", AspectPositionInstead, hop, NULL, NULL, NULL));
        CHECK(aspect_hookMatching("-[Source object]", AspectPositionInstead, hop, NULL, NULL, NULL));
        Source *source = [[Source new] autorelease];
        CHECK_EQUAL([source number], 42);
        Counted *object = [source object];
        CHECK(alive == 1 && object->tag == 7);
    }
    CHECK_EQUAL(alive, 0);
}
