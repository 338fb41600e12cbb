// Reads the private parts of Base 1.31's run loop: for each mode, a GSRunLoopCtxt.

#import "BaseRunLoop.h"

#include <poll.h>

#import "../Foundation/overriding.h"

@interface NSObject (BasePrivate)
+ (void *)mainQueueFileDescriptor;
- (id)_getWatcher:(void *)data type:(RunLoopEventType)type forMode:(NSString *)mode;
@end

// The start of a GSIArray.
typedef struct {
    id *items;
    unsigned count;
} BaseArray;

static id context_of(NSRunLoop *loop, NSString *mode) {
    return NSMapGet(*(NSMapTable **)objrt_ivar(loop, "_contextMap"), mode);
}

static BaseArray *array_of(id context, const char *name) {
    static BaseArray empty;
    return context ? *(BaseArray **)objrt_ivar(context, name) : &empty;
}

// Only this method of a context knows whether there was input.
static BOOL (*base_poll)(id, SEL, int, NSArray *);
static __thread bool *had_input;

static BOOL poll_and_tell(id context, SEL selector, int milliseconds, NSArray *contexts) {
    BOOL was_ready = base_poll(context, selector, milliseconds, contexts);
    if (had_input) *had_input |= was_ready || array_of(context, "_trigger")->count;
    return was_ready;
}

// Base leaves the main queue out of the main loop if another thread was the first to ask for that loop.
static void watch_main_queue(NSRunLoop *loop) {
    Class drainer = objc_getClass("GSMainQueueDrainer");
    void *descriptor = [drainer mainQueueFileDescriptor];
    if (![loop _getWatcher:descriptor type:ET_RDESC forMode:NSDefaultRunLoopMode])
        [loop objrt_addEvent:descriptor type:ET_RDESC watcher:[drainer new] forMode:NSDefaultRunLoopMode];
}

@interface ObjrtPlaceholder : NSObject
@end

@implementation ObjrtPlaceholder

+ (void)receivedEvent:(__unused void *)data
                 type:(__unused RunLoopEventType)type
                extra:(__unused void *)extra
              forMode:(__unused NSString *)mode {
}

@end

@implementation NSRunLoop (ObjrtBase)

+ (void)load {
    Method method = class_getInstanceMethod(objc_getClass("GSRunLoopCtxt"), @selector(pollUntil:within:));
    base_poll = (void *)method_setImplementation(method, (IMP)poll_and_tell);
}

- (void)objrt_setCurrentMode:(NSString *)mode {
    *(NSString **)objrt_ivar(self, "_currentMode") = mode;
}

- (void)objrt_addPlaceholder:(int)descriptor forMode:(NSString *)mode {
    void *event = (void *)(intptr_t)descriptor;
    [self objrt_addEvent:event type:ET_EDESC watcher:ObjrtPlaceholder.class forMode:mode];
}

- (void)objrt_removePlaceholder:(int)descriptor forMode:(NSString *)mode {
    [self removeEvent:(void *)(intptr_t)descriptor type:ET_EDESC forMode:mode all:NO];
}

- (bool)objrt_hasInputsForMode:(NSString *)mode besides:(int)placeholder {
    static dispatch_once_t once;
    if (NSThread.isMainThread) dispatch_once(&once, ^{ watch_main_queue(self); });
    id context = context_of(self, mode);
    bool has_placeholder = [self _getWatcher:(void *)(intptr_t)placeholder type:ET_EDESC forMode:mode];
    return array_of(context, "watchers")->count > has_placeholder || array_of(context, "performers")->count;
}

- (NSArray<NSTimer *> *)objrt_timersForMode:(NSString *)mode {
    BaseArray *timers = array_of(context_of(self, mode), "timers");
    return [NSArray arrayWithObjects:timers->items count:timers->count];
}

- (void)objrt_removeTimer:(NSTimer *)timer forMode:(NSString *)mode {
    BaseArray *timers = array_of(context_of(self, mode), "timers");
    for (unsigned i = 0; i < timers->count; i++) {
        if (timers->items[i] != timer) continue;
        memmove(&timers->items[i], &timers->items[i + 1], (--timers->count - i) * sizeof(id));
        return [timer release];
    }
}

- (bool)objrt_takeInputForMode:(NSString *)mode {
    bool had_any = array_of(context_of(self, mode), "performers")->count, *outer = had_input;
    had_input = &had_any;
    @try {
        [self acceptInputForMode:mode beforeDate:nil];
    } @finally {
        had_input = outer;
    }
    return had_any;
}

- (void)objrt_waitInMode:(NSString *)mode waker:(int)waker seconds:(double)seconds {
    id context = context_of(self, mode);
    if (array_of(context, "performers")->count) return;
    unsigned count = *(unsigned *)objrt_ivar(context, "pollfds_count");
    struct pollfd *watched FREED = resize(NULL, count + 1, sizeof *watched);
    memcpy(watched, *(struct pollfd **)objrt_ivar(context, "pollfds"), count * sizeof *watched);
    watched[count] = (struct pollfd){.fd = waker, .events = POLLIN};
    seconds = fmin(fmax(seconds, 0), INT_MAX);
    struct timespec timeout = {(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)};
    ppoll(watched, count + 1, &timeout, NULL);
}

@end
