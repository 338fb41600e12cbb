// A veto on a setter holds while another thread starts and stops observing it. Base's notifying
// setter is an override and no swizzle, so a class hook runs inside it.
#include "counter.h"
#include <pthread.h>

static Counter *counter;
static volatile int is_done, notices, notices_at_hook;

@interface Observer : NSObject
@end
@implementation Observer
- (void)observeValueForKeyPath:(NSString *)path
                      ofObject:(id)object
                        change:(NSDictionary *)change
                       context:(void *)context {
    notices++;
}
@end

static void veto(aspect_info_t *info, void *context) {}

static void look(aspect_info_t *info, void *context) {
    notices_at_hook = notices;
}

static void *keep_setting(void *unused) {
    while (!is_done) {
        [counter setValue:1];
        ((void (*)(id, SEL, int))objc_msgSend)(counter, @selector(setValue:), 2);
    }
    return NULL;
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Observer *observer = [[Observer new] autorelease];
    counter = [[Counter new] autorelease];
    [counter setValue:3];
    NSInvocation *call = [NSInvocation
        invocationWithMethodSignature:[counter methodSignatureForSelector:@selector(setValue:)]];
    [call setSelector:@selector(setValue:)];
    [call setArgument:&(int){0} atIndex:2];
    [call invokeWithTarget:counter];

    aspect_token_t token = aspect_hookObject(counter, @selector(setValue:), AspectPositionInstead,
                                             veto, NULL, NULL, NULL);
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) EXPECT(!pthread_create(&threads[i], NULL, keep_setting, NULL));
    for (int round = 0; round < 5000; round++) {
        [counter addObserver:observer forKeyPath:@"value" options:0 context:NULL];
        [counter removeObserver:observer forKeyPath:@"value"];
    }
    is_done = 1;
    for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
    EXPECT([counter value] == 0 && notices == 0 && aspect_remove(token, NULL));

    aspect_hookClass([Counter class], @selector(setValue:), AspectPositionBefore, look, NULL, NULL, NULL);
    [counter addObserver:observer forKeyPath:@"value" options:NSKeyValueObservingOptionPrior context:NULL];
    [counter setValue:4];
    EXPECT(notices == 2 && notices_at_hook == 1);
    [counter removeObserver:observer forKeyPath:@"value"];
    [pool release];
    return 0;
}
