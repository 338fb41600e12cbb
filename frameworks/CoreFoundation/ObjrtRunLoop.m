// Keeps a run loop's items. A method that may drop one has a pool outside the lock, since the item's last
// release runs code of the program's.

#import "ObjrtRunLoop.h"

#include <pthread.h>
#include <sys/eventfd.h>

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void objrt_lock_run_loops(void) { pthread_mutex_lock(&lock); }
void objrt_unlock_run_loops(__unused const bool *scope) { pthread_mutex_unlock(&lock); }

// Every instance, unretained.
static NSMutableSet<ObjrtRunLoop *> *all;

static CFIndex order_of(id<ObjrtRunLoopItem> item) {
    return [item respondsToSelector:@selector(order)] ? item.order : 0;
}

static void tell_of_removal(id item, NSRunLoop *loop, NSString *mode) {
    if ([item isKindOfClass:ObjrtRunLoopSource.class]) [item wasRemovedFrom:loop mode:mode];
}

@implementation ObjrtRunLoop {
    NSMutableDictionary<NSString *, NSMutableArray *> *modes;
}

+ (instancetype)of:(NSRunLoop *)loop {
    LOCK_RUN_LOOPS;
    ObjrtRunLoop *part = objc_getAssociatedObject(loop, &all);
    if (part) return part;
    int waker = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (waker < 0)
        [NSException raise:NSGenericException format:@"no eventfd for a run loop: %s", strerror(errno)];
    part = [self new];
    part->loop = loop;
    part->waker = waker;
    part->modes = [NSMutableDictionary new];
    part->firingTimers = [NSMutableArray new];
    if (!all) all = (id)CFSetCreateMutable(NULL, 0, NULL);
    [all addObject:part];
    objc_setAssociatedObject(loop, &all, part, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    [part release];
    return part;
}

- (void)dealloc {
    {
        LOCK_RUN_LOOPS;
        [all removeObject:self];
    }
    for (NSString *mode in modes)
        for (id item in modes[mode]) tell_of_removal(item, loop, mode);
    [modes release];
    [firingTimers release];
    close(waker);
    [super dealloc];
}

// Wakes each loop that has the item. Gives each of its places there, as a loop's address and a mode.
+ (NSArray<NSArray *> *)wakeThoseWith:(id)item removing:(bool)removes {
    NSMutableArray *places = [NSMutableArray array];
    LOCK_RUN_LOOPS;
    for (ObjrtRunLoop *part in all) {
        for (NSString *mode in part->modes) {
            if (![part contains:item mode:mode]) continue;
            if (removes) [part->modes[mode] removeObjectIdenticalTo:item];
            [places addObject:@[ [NSValue valueWithPointer:part->loop], mode ]];
            [part wake];
        }
    }
    return places;
}

+ (void)wakeThoseWith:(id)item {
    @autoreleasepool {
        [self wakeThoseWith:item removing:false];
    }
}

+ (void)invalidate:(id<ObjrtRunLoopItem>)item {
    @autoreleasepool {
        [[[item retain] autorelease] invalidate];
        for (NSArray *place in [self wakeThoseWith:item removing:true])
            tell_of_removal(item, [place[0] pointerValue], place[1]);
    }
}

- (bool)contains:(id)item mode:(NSString *)mode {
    LOCK_RUN_LOOPS;
    NSArray *items = modes[actual_mode(mode)];
    return items && [items indexOfObjectIdenticalTo:item] != NSNotFound;
}

- (void)add:(id)item mode:(NSString *)given {
    NSString *mode = actual_mode(given);
    @autoreleasepool {
        LOCK_RUN_LOOPS;
        bool isNew = [item isKindOfClass:ObjrtRunLoopBlock.class] || ![self contains:item mode:mode];
        if (!isNew || ![item isValid]) return;
        NSMutableArray *items = modes[mode] ?: (modes[mode] = [NSMutableArray array]);
        NSUInteger index = items.count;
        while (index && order_of(items[index - 1]) > order_of(item)) index--;
        [items insertObject:item atIndex:index];
    }
    if ([item isKindOfClass:ObjrtRunLoopSource.class]) [item wasAddedTo:loop mode:given];
    if (![item isKindOfClass:ObjrtRunLoopObserver.class]) [self wake];
}

- (void)remove:(id)item mode:(NSString *)mode {
    @autoreleasepool {
        {
            LOCK_RUN_LOOPS;
            if (![self contains:item mode:mode]) return;
            [modes[actual_mode(mode)] removeObjectIdenticalTo:[[item retain] autorelease]];
        }
        tell_of_removal(item, loop, mode);
        if (![item isKindOfClass:ObjrtRunLoopObserver.class]) [self wake];
    }
}

- (NSArray *)itemsOfClass:(Class)kind mode:(NSString *)mode {
    LOCK_RUN_LOOPS;
    NSMutableArray *items = modes[mode];
    if (!items.count) return @[];
    NSMutableArray *found = [NSMutableArray array];
    NSArray *before = [NSArray arrayWithArray:items];
    [items removeAllObjects];
    for (id<ObjrtRunLoopItem> item in before) {
        if (!item.isValid) continue;
        [items addObject:item];
        if ([item isKindOfClass:kind]) [found addObject:item];
    }
    return found;
}

- (void)wake {
    eventfd_write(waker, 1);
}

@end
