// The loop itself, for CFRunLoopRun and NSRunLoop alike. Its steps are in the order that Apple documents.

#include <sys/eventfd.h>

#import "BaseRunLoop.h"
#import "ObjrtRunLoop.h"

static CFAbsoluteTime date_of(NSTimer *timer) {
    return timer.isValid ? CFRunLoopTimerGetNextFireDate((CFRunLoopTimerRef)timer) : INFINITY;
}

static CFAbsoluteTime earliest(NSArray<NSTimer *> *timers) {
    CFAbsoluteTime date = INFINITY;
    for (NSTimer *timer in timers) date = fmin(date, date_of(timer));
    return date;
}

@implementation ObjrtRunLoop (Running)

// Those that CFRunLoopAddTimer added. A loop that a timer runs does not fire it again.
- (NSArray<NSTimer *> *)timersInMode:(NSString *)mode {
    NSArray *timers = [self itemsOfClass:NSTimer.class mode:mode];
    if (!firingTimers.count) return timers;
    NSMutableArray *idle = [NSMutableArray arrayWithArray:timers];
    [idle removeObjectsInArray:firingTimers];
    return idle;
}

- (CFAbsoluteTime)nextTimerDateInMode:(NSString *)mode {
    return fmin(earliest([self timersInMode:mode]), earliest([loop objrt_timersForMode:mode]));
}

- (bool)isEmptyInMode:(NSString *)mode {
    if ([loop objrt_hasInputsForMode:mode besides:waker]) return false;
    for (id item in [self itemsOfClass:NSObject.class mode:mode])
        if (![item isKindOfClass:ObjrtRunLoopObserver.class]) return false;
    for (NSTimer *timer in [loop objrt_timersForMode:mode])
        if (timer.isValid) return false;
    return true;
}

- (void)notify:(CFRunLoopActivity)activity {
    for (id observer in [self itemsOfClass:ObjrtRunLoopObserver.class mode:innermost->mode])
        [observer observe:activity];
}

- (Work)performBlocks {
    NSArray *blocks = [self itemsOfClass:ObjrtRunLoopBlock.class mode:innermost->mode];
    for (ObjrtRunLoopBlock *block in blocks) [block perform];
    return blocks.count ? BlockWork : 0;
}

- (Work)performSourcesStoppingAtOne:(bool)stops {
    Work done = 0;
    for (id source in [self itemsOfClass:ObjrtRunLoopSource.class mode:innermost->mode])
        if (!(done && stops) && [source performIfSignalled]) done = SourceWork;
    return done;
}

// A repeating timer keeps to its schedule, and skips the dates that it has missed.
- (void)fire:(NSTimer *)timer {
    CFAbsoluteTime date = date_of(timer);
    [firingTimers addObject:timer];
    @try {
        [timer fire];
    } @finally {
        [firingTimers removeLastObject];
    }
    if (date_of(timer) != date) return;
    CFAbsoluteTime now = CFAbsoluteTimeGetCurrent();
    CFTimeInterval interval = timer.timeInterval;
    CFRunLoopTimerSetNextFireDate((CFRunLoopTimerRef)timer, now + interval - fmod(now - date, interval));
}

- (Work)fireTimersAndTakeInput {
    NSString *mode = innermost->mode;
    CFAbsoluteTime start = CFAbsoluteTimeGetCurrent();
    Work done = 0;
    NSArray *timers = [[self timersInMode:mode] sortedArrayUsingComparator:^NSComparisonResult(id a, id b) {
        return (date_of(a) > date_of(b)) - (date_of(a) < date_of(b));
    }];
    for (NSTimer *timer in timers) {
        if (date_of(timer) > start || ![self contains:timer mode:mode]) continue;
        [self fire:timer];
        done |= TimerWork;
    }
    // Base fires one timer at a time, and does not say whether it has.
    timers = [loop objrt_timersForMode:mode];
    CFAbsoluteTime first = earliest(timers);
    NSUInteger turns = timers.count;
    do done |= [loop objrt_takeInputForMode:mode] ? SourceWork : 0;
    while (turns-- > 1 && earliest([loop objrt_timersForMode:mode]) <= start);
    return done | (first <= CFAbsoluteTimeGetCurrent() ? TimerWork : 0);
}

- (void)waitUntil:(CFAbsoluteTime)deadline {
    [self notify:kCFRunLoopBeforeWaiting];
    NSString *mode = innermost->mode;
    CFTimeInterval seconds = fmin(deadline, [self nextTimerDateInMode:mode]) - CFAbsoluteTimeGetCurrent();
    if (seconds > 0 && !innermost->isStopped && ![self isEmptyInMode:mode]) {
        isWaiting = true;
        [loop objrt_waitInMode:mode waker:waker seconds:seconds];
        isWaiting = false;
        eventfd_read(waker, &(eventfd_t){0});
    }
    [self notify:kCFRunLoopAfterWaiting];
}

// Gives zero if the run goes on.
- (CFRunLoopRunResult)passUntil:(CFAbsoluteTime)deadline returningAfter:(Work)enough mayWait:(bool)mayWait {
    [self notify:kCFRunLoopBeforeTimers];
    [self notify:kCFRunLoopBeforeSources];
    Work done = [self performBlocks];
    done |= [self performSourcesStoppingAtOne:enough];
    done |= [self fireTimersAndTakeInput];
    if (mayWait && !(done & SourceWork)) {
        [self waitUntil:done ? -INFINITY : deadline];
        done |= [self fireTimersAndTakeInput];
    }
    done |= [self performBlocks];

    if (done & enough) return kCFRunLoopRunHandledSource;
    if (CFAbsoluteTimeGetCurrent() >= deadline) return kCFRunLoopRunTimedOut;
    if (innermost->isStopped) return kCFRunLoopRunStopped;
    return [self isEmptyInMode:innermost->mode] ? kCFRunLoopRunFinished : 0;
}

- (void)setInnermost:(Run *)run {
    LOCK_RUN_LOOPS;
    innermost = run;
}

- (CFRunLoopRunResult)runMode:(NSString *)mode until:(CFAbsoluteTime)deadline returningAfter:(Work)enough {
    if ([self isEmptyInMode:mode]) return kCFRunLoopRunFinished;
    Run run = {[[mode copy] autorelease], false, innermost};
    NSString *outerMode = loop.currentMode;
    bool mayWait = deadline > CFAbsoluteTimeGetCurrent();
    CFRunLoopRunResult result = 0;
    [self setInnermost:&run];
    [loop objrt_setCurrentMode:run.mode];
    [loop objrt_addPlaceholder:waker forMode:run.mode];
    @try {
        [self notify:kCFRunLoopEntry];
        while (!result) @autoreleasepool {
            result = [self passUntil:deadline returningAfter:enough mayWait:mayWait];
        }
        [self notify:kCFRunLoopExit];
    } @finally {
        [loop objrt_removePlaceholder:waker forMode:run.mode];
        [loop objrt_setCurrentMode:outerMode];
        [self setInnermost:run.outer];
        // This run may have taken a wake-up that was meant for the outer one.
        if (run.outer) [self wake];
    }
    return result;
}

@end
