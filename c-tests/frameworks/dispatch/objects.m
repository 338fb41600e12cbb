// libdispatch's objects are Objective-C's: ARC counts them, and they go in properties and collections.
#import <Foundation/Foundation.h>
#import <objc/NSObject+Aspects.h>

#include "check.h"

@interface Store : NSObject
@property(strong) dispatch_queue_t queue;
@property(weak) dispatch_semaphore_t watched;
@end
@implementation Store
@end

static void signal_it(void *semaphore) { dispatch_semaphore_signal((__bridge_transfer id)semaphore); }

// Its finalizer runs, its weak references read nil, and its associated objects are released.
static void check_death(dispatch_object_t (^make)(void)) {
    dispatch_semaphore_t died = dispatch_semaphore_create(0);
    __weak id watched, attachment;
    @autoreleasepool {
        dispatch_object_t object = make();
        dispatch_set_context(object, (__bridge_retained void *)died);
        dispatch_set_finalizer_f(object, signal_it);
        id attached = [NSObject new];
        objc_setAssociatedObject(object, &died, attached, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        watched = object, attachment = attached;
        NSDictionary *holder = @{@"it" : object};
        object = nil;
        CHECK(watched == holder[@"it"] && [watched conformsToProtocol:@protocol(OS_dispatch_object)]);
    }
    CHECK(!watched);
    CHECK(!dispatch_semaphore_wait(died, dispatch_time(DISPATCH_TIME_NOW, 60 * NSEC_PER_SEC)));
    CHECK(!attachment);
}

// An object's class is also its vtable, so a hook must leave it that.
static dispatch_object_t hooked_queue(void) {
    dispatch_queue_t queue = dispatch_queue_create("hooked", NULL), other = dispatch_queue_create("other", NULL);
    __block int calls = 0;
    CHECK([(NSObject *)queue aspect_hookSelector:@selector(description) withOptions:AspectPositionBefore
                                      usingBlock:^{ calls++; } error:NULL]);
    dispatch_async(queue, ^{ CHECK(queue.description && other.description); });
    dispatch_sync(queue, ^{});
    CHECK(calls == 1 && object_getClass(queue) == object_getClass(other));
    return queue;
}

int main(void) {
    @autoreleasepool {
        Store *store = [Store new];
        store.queue = dispatch_queue_create("store", DISPATCH_QUEUE_SERIAL);
        __block NSString *made;
        dispatch_async(store.queue, ^{ made = [NSString stringWithFormat:@"%d", 42]; });
        dispatch_sync(store.queue, ^{});
        CHECK([made isEqual:@"42"]);
        CHECK([store.queue.description hasPrefix:@"<OS_dispatch_queue_serial: store["]);
        CHECK([store.queue isKindOfClass:NSObject.class]);
        dispatch_semaphore_t semaphore = dispatch_semaphore_create(0);
        store.watched = semaphore;
        CHECK(store.watched == semaphore);
        semaphore = nil;
        CHECK(!store.watched);

        NSSet *global = [NSSet setWithObjects:dispatch_get_main_queue(), dispatch_get_global_queue(0, 0),
                                              dispatch_data_empty, DISPATCH_QUEUE_CONCURRENT, nil];
        CHECK_EQUAL(global.count, 4);
        __weak id main = dispatch_get_main_queue();
        CHECK([global containsObject:main]);
    }
    check_death(^{ return dispatch_queue_create("serial", NULL); });
    check_death(^{ return dispatch_queue_create("concurrent", DISPATCH_QUEUE_CONCURRENT); });
    check_death(^{ return hooked_queue(); });
    check_death(^{ return dispatch_group_create(); });
    check_death(^{ return dispatch_semaphore_create(1); });
    check_death(^{
        dispatch_source_t timer = dispatch_source_create(DISPATCH_SOURCE_TYPE_TIMER, 0, 0, NULL);
        dispatch_resume(timer);
        return timer;
    });
}
