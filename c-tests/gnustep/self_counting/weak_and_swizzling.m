// Swizzling `release` neither sees nor removes what keeps weak references to Base's objects safe.
#include "../counter.h"

static id weak;
static IMP original;
static int spied;

static void spy(id self, SEL _cmd) {
    spied++;
    original(self, _cmd);
}

static void expect_nil(void) {
    EXPECT(!objc_loadWeakRetained(&weak));
}

static void expect_safe(int releases_spied) {
    Counter *counter = [Counter new];
    counter->while_dying = expect_nil;
    objc_storeWeak(&weak, counter);
    deaths = spied = 0;
    [[counter retain] release];
    [counter release];
    EXPECT(deaths == 1 && IS_CLEARED(weak) && spied == releases_spied);
}

static unsigned method_count(void) {
    unsigned count;
    free(class_copyMethodList([NSObject class], &count));
    return count;
}

int main(void) {
    Method release = class_getInstanceMethod([NSObject class], @selector(release));
    IMP own = method_getImplementation(release);
    unsigned methods = method_count();

    original = method_setImplementation(release, (IMP)spy);
    expect_safe(2);
    EXPECT(method_setImplementation(release, original) == (IMP)spy);
    expect_safe(0);
    EXPECT(method_count() == methods && method_getImplementation(release) == own);

    // A swizzler may take its original from a look-up, which gives the way in through the guard.
    original = class_getMethodImplementation([NSObject class], @selector(release));
    method_setImplementation(release, (IMP)spy);
    expect_safe(2);
    method_setImplementation(release, original);
    expect_safe(0);
    EXPECT(method_getImplementation(release) == own);

    // A caller that keeps the method's own IMP, as Base's pools do, sends no message.
    Counter *counter = [Counter new];
    counter->while_dying = expect_nil;
    objc_storeWeak(&weak, counter);
    deaths = 0;
    own(counter, @selector(release));
    EXPECT(deaths == 1 && IS_CLEARED(weak));
    return 0;
}
