// A block that libdispatch copies is an object to the runtime, and keeps what it captures.
#include "../counter.h"
#import <objc/NSObject+Aspects.h>
#include <Block.h>
#include <dispatch/dispatch.h>

enum { JOBS = 200 };
static int total;

static __attribute__((noinline)) void submit(dispatch_group_t group, dispatch_queue_t queue, int amount) {
    Counter *captured = [Counter new];
    __block int shared = amount;
    dispatch_group_async(group, queue, ^{ [captured setValue:++shared]; });
    dispatch_group_async(group, queue, ^{ total += shared + [captured value]; });
    [captured release];
}

static void check_heap_block(void) {
    Counter *captured = [Counter new];
    deaths = 0;
    id copied = (id)Block_copy(^{ return captured->value; }), weak;
    [captured release];
    objc_initWeak(&weak, copied);
    NSArray *array = [[NSArray alloc] initWithObjects:copied, nil];
    Block_release(copied);
    EXPECT(objc_loadWeakRetained(&weak) == copied && deaths == 0);
    [array release];
    Block_release(copied);
    EXPECT(deaths == 1 && IS_CLEARED(weak));
}

static void check_workers_pool(void) {
    dispatch_queue_attr_t pooled =
        dispatch_queue_attr_make_with_autorelease_frequency(NULL, DISPATCH_AUTORELEASE_FREQUENCY_WORK_ITEM);
    dispatch_queue_t queue = dispatch_queue_create("pooled", pooled);
    deaths = 0;
    dispatch_async(queue, ^{ [[Counter new] autorelease]; });
    dispatch_sync(queue, ^{});
    EXPECT(deaths == 1);
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    __block int hooked = 0;
    id handler = ^(id<AspectInfo> info, int value) { hooked += value; };
    EXPECT([Counter aspect_hookSelector:@selector(setValue:) withOptions:0 usingBlock:handler error:NULL]);

    // Nothing runs until every frame that made a block has gone.
    dispatch_queue_t queue = dispatch_queue_create("jobs", DISPATCH_QUEUE_SERIAL);
    dispatch_group_t group = dispatch_group_create();
    dispatch_suspend(queue);
    for (int i = 0; i < JOBS; i++) submit(group, queue, i);
    EXPECT(deaths == 0);
    dispatch_resume(queue);
    dispatch_group_wait(group, DISPATCH_TIME_FOREVER);
    dispatch_sync(queue, ^{});
    EXPECT(hooked == JOBS * (JOBS + 1) / 2 && total == 2 * hooked && deaths == JOBS);

    // libdispatch makes this block itself.
    dispatch_block_t wrapped = dispatch_block_create(0, ^{ hooked = 0; });
    dispatch_async(queue, wrapped);
    dispatch_block_wait(wrapped, DISPATCH_TIME_FOREVER);
    EXPECT(hooked == 0);
    [(id)wrapped release];

    check_heap_block();
    check_workers_pool();
    [pool release];
    return 0;
}
