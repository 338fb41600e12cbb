// Hooks, associations and weak references work beside key-value observing, whichever comes first,
// and end with the object.
#include "counter.h"

static int hooked, observed, released;

@interface Observer : NSObject
@end
@implementation Observer
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context {
    observed++;
}
@end

static void count(aspect_info_t *info, void *context) {
    hooked++;
}

static void release(void *context) {
    released++;
}

static aspect_token_t hook(id object) {
    return aspect_hookObject(object, @selector(setValue:), AspectPositionAfter, count, NULL,
                             release, NULL);
}

static void set(Counter *counter, int hooks, int observations) {
    hooked = observed = 0;
    int next = [counter value] + 1;
    [counter setValue:next];
    EXPECT([counter value] == next && hooked == hooks && observed == observations);
    EXPECT([counter class] == [Counter class]);
}

int main(void) {
    for (int hook_first = 0; hook_first < 2; hook_first++) {
        NSAutoreleasePool *pool = [NSAutoreleasePool new];
        Observer *observer = [[Observer new] autorelease];
        Counter *counter = [Counter new], *bystander = [Counter new], *attached = [Counter new];
        id weak;
        objc_initWeak(&weak, counter);
        objc_setAssociatedObject(counter, &weak, attached, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        [attached release];

        aspect_token_t token = hook_first ? hook(counter) : 0;
        [counter addObserver:observer forKeyPath:@"value" options:0 context:NULL];
        [bystander addObserver:observer forKeyPath:@"value" options:0 context:NULL];
        if (!hook_first) token = hook(counter);
        set(counter, 1, 1);
        set(bystander, 0, 1);
        [counter removeObserver:observer forKeyPath:@"value"];
        [bystander removeObserver:observer forKeyPath:@"value"];
        set(counter, 1, 0);
        EXPECT(objc_loadWeak(&weak) == counter);
        EXPECT(objc_getAssociatedObject(counter, &weak) == attached);
        [pool release];

        deaths = released = 0;
        [counter release];
        EXPECT(deaths == 2 && released == 1 && !aspect_isInstalled(token) && IS_CLEARED(weak));
        [bystander release];
    }
    return 0;
}
