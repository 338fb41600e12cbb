// Once an object has weak references, a `release` that is not the last runs under a lock. A
// wildcard's handler does not run for what that sends.
#include "../counter.h"

static IMP original;
static int asked, hooked;

static void asking_release(id self, SEL _cmd) {
    if ([self isKindOfClass:[Counter class]]) asked++, [(Counter *)self value];
    original(self, _cmd);
}

static void count(aspect_info_t *info, void *context) {
    hooked++;
}

int main(void) {
    Counter *counter = [[Counter new] retain];
    id weak;
    objc_initWeak(&weak, counter);
    Method release = class_getInstanceMethod([NSObject class], @selector(release));
    original = method_setImplementation(release, (IMP)asking_release);
    EXPECT(aspect_hookMatching("-[Counter val*]", AspectPositionBefore, count, NULL, NULL, NULL));

    [counter release];
    EXPECT(asked == 1 && hooked == 0);
    [counter release];
    EXPECT(asked == 2 && hooked == 1 && deaths == 1 && IS_CLEARED(weak));
    return 0;
}
