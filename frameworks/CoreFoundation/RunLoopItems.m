// Observers, sources and blocks, with the functions that make them and ask about them.

#include <stdatomic.h>

#import "ObjrtRunLoop.h"

@implementation ObjrtRunLoopInfo {
    void (*release)(const void *);
}

+ (instancetype)infoOf:(const CFRunLoopObserverContext *)context {
    ObjrtRunLoopInfo *info = [[self new] autorelease];
    if (!context) return info;
    info->pointer = context->retain ? (void *)context->retain(context->info) : context->info;
    info->release = context->release;
    return info;
}

- (void)dealloc {
    if (release) release(pointer);
    [super dealloc];
}

@end

// The block's release may run any code, so that waits for the pool, outside the lock.
static id take_block(id *block) {
    LOCK_RUN_LOOPS;
    id taken = *block;
    *block = nil;
    return [taken autorelease];
}

@implementation ObjrtRunLoopBlock {
    id block;
}

- (instancetype)initWithBlock:(void (^)(void))given {
    block = [given copy];
    return self;
}

- (void)dealloc {
    [block release];
    [super dealloc];
}

- (BOOL)isValid {
    return block != nil;
}

- (void)invalidate {
    take_block(&block);
}

- (void)perform {
    void (^taken)(void) = take_block(&block);
    if (taken) taken();
}

@end

@implementation ObjrtRunLoopObserver {
@public
    CFOptionFlags activities;
    CFIndex order;
    bool repeats;
    _Atomic bool isInvalid, isFiring;
    void (^handler)(CFRunLoopObserverRef, CFRunLoopActivity);
}

- (void)dealloc {
    [handler release];
    [super dealloc];
}

- (CFIndex)order {
    return order;
}

- (BOOL)isValid {
    return !isInvalid;
}

- (void)invalidate {
    isInvalid = true;
}

// A loop that the handler runs does not call it again.
- (void)observe:(CFRunLoopActivity)activity {
    if (!(activities & activity) || isInvalid || isFiring) return;
    isFiring = true;
    @try {
        handler((CFRunLoopObserverRef)self, activity);
    } @finally {
        isFiring = false;
    }
    if (!repeats) [ObjrtRunLoop invalidate:self];
}

@end

CFTypeID CFRunLoopObserverGetTypeID(void) { return (CFTypeID)ObjrtRunLoopObserver.class; }

CFRunLoopObserverRef CFRunLoopObserverCreateWithHandler(
    ALLOCATOR, CFOptionFlags activities, Boolean repeats, CFIndex order,
    void (^handler)(CFRunLoopObserverRef, CFRunLoopActivity)) {
    ObjrtRunLoopObserver *observer = [ObjrtRunLoopObserver new];
    observer->activities = activities;
    observer->repeats = repeats;
    observer->order = order;
    observer->handler = [handler copy];
    return (CFRunLoopObserverRef)observer;
}

CFRunLoopObserverRef CFRunLoopObserverCreate(ALLOCATOR, CFOptionFlags activities, Boolean repeats,
                                             CFIndex order, CFRunLoopObserverCallBack callback,
                                             CFRunLoopObserverContext *context) {
    @autoreleasepool {
        ObjrtRunLoopInfo *info = [ObjrtRunLoopInfo infoOf:context];
        __auto_type handler = ^(CFRunLoopObserverRef observer, CFRunLoopActivity activity) {
            if (callback) callback(observer, activity, info->pointer);
        };
        return CFRunLoopObserverCreateWithHandler(NULL, activities, repeats, order, handler);
    }
}

CFOptionFlags CFRunLoopObserverGetActivities(CFRunLoopObserverRef observer) {
    return ((ObjrtRunLoopObserver *)observer)->activities;
}

Boolean CFRunLoopObserverDoesRepeat(CFRunLoopObserverRef observer) {
    return ((ObjrtRunLoopObserver *)observer)->repeats;
}

CFIndex CFRunLoopObserverGetOrder(CFRunLoopObserverRef observer) { return [(id)observer order]; }
Boolean CFRunLoopObserverIsValid(CFRunLoopObserverRef observer) { return [(id)observer isValid]; }
void CFRunLoopObserverInvalidate(CFRunLoopObserverRef observer) { [ObjrtRunLoop invalidate:(id)observer]; }

@implementation ObjrtRunLoopSource {
@public
    CFIndex order;
    CFRunLoopSourceContext context;
    _Atomic bool isInvalid, isSignalled;
}

- (void)dealloc {
    if (context.release) context.release(context.info);
    [super dealloc];
}

- (CFIndex)order {
    return order;
}

- (BOOL)isValid {
    return !isInvalid;
}

- (void)invalidate {
    isInvalid = true;
}

- (void)wasAddedTo:(NSRunLoop *)loop mode:(NSString *)mode {
    if (context.schedule) context.schedule(context.info, (CFRunLoopRef)loop, (CFStringRef)mode);
}

- (void)wasRemovedFrom:(NSRunLoop *)loop mode:(NSString *)mode {
    if (context.cancel) context.cancel(context.info, (CFRunLoopRef)loop, (CFStringRef)mode);
}

- (bool)performIfSignalled {
    if (!atomic_exchange(&isSignalled, false) || isInvalid) return false;
    if (context.perform) context.perform(context.info);
    return true;
}

@end

CFTypeID CFRunLoopSourceGetTypeID(void) { return (CFTypeID)ObjrtRunLoopSource.class; }

CFRunLoopSourceRef CFRunLoopSourceCreate(ALLOCATOR, CFIndex order, CFRunLoopSourceContext *context) {
    if (!context || context->version)
        [NSException raise:NSInvalidArgumentException format:@"a source needs a context of version 0"];
    ObjrtRunLoopSource *source = [ObjrtRunLoopSource new];
    source->order = order;
    source->context = *context;
    if (context->retain) source->context.info = (void *)context->retain(context->info);
    return (CFRunLoopSourceRef)source;
}

CFIndex CFRunLoopSourceGetOrder(CFRunLoopSourceRef source) { return [(id)source order]; }
void CFRunLoopSourceSignal(CFRunLoopSourceRef source) { ((ObjrtRunLoopSource *)source)->isSignalled = true; }
Boolean CFRunLoopSourceIsValid(CFRunLoopSourceRef source) { return [(id)source isValid]; }
void CFRunLoopSourceInvalidate(CFRunLoopSourceRef source) { [ObjrtRunLoop invalidate:(id)source]; }
