// A block hook on every dealloc may use all of its info, also for a pool and as a thread ends.
#import "objc/objc-check.h"
#include <objc/aspects.h>
#include <pthread.h>

@interface Page : NSObject
@end
@implementation Page
@end

static _Atomic int pages, pools;

static void look(id<AspectInfo> info) {
    id instance = info.instance;
    NSInvocation *call = info.originalInvocation;
    [call retainArguments];
    CHECK(instance && call.target == instance && call.methodSignature.numberOfArguments == 2);
#ifdef OBJRT_FOUNDATION
    CHECK(info.arguments && info.arguments.count == 0);
#endif
    pages += object_getClass(instance) == [Page class];
    pools += object_getClass(instance) == objc_getClass("NSAutoreleasePool");
}

static void *make_pages(UNUSED void *unused) {
    void *pool = SEND(void *, objc_getClass("NSAutoreleasePool"), "new");
    for (int i = 0; i < 5; i++) objc_retainAutorelease([Page new]);
    ((void (*)(void *, SEL))objc_msgSend)(pool, sel_registerName("drain"));
    return NULL;
}

// The last page dies as the thread ends.
static void *run_thread(void *unused) {
    make_pages(unused);
    objc_retainAutorelease([Page new]);
    return NULL;
}

static void sees_each_death(aspect_token_t token) {
    pages = pools = 0;
    make_pages(NULL);
    pthread_t thread;
    CHECK(token && !pthread_create(&thread, NULL, run_thread, NULL) && !pthread_join(thread, NULL));
    CHECK_EQUAL(pages, 11);
    CHECK(pools > 0 && aspect_remove(token, NULL));
}

int main(void) {
    @autoreleasepool {
        id block = ^(id<AspectInfo> info) { look(info); };
        SEL dealloc = sel_registerName("dealloc");
        AspectOptions everywhere = AspectPositionBefore | AspectOptionOverrides;
        sees_each_death(aspect_hookClassWithBlock([NSObject class], dealloc, AspectPositionBefore, block, NULL));
        sees_each_death(aspect_hookClassWithBlock([NSObject class], dealloc, everywhere, block, NULL));
    }
}
