// The functions of run loops.

#import "BaseRunLoop.h"
#import "ObjrtRunLoop.h"

SET_AT_LOAD(kCFRunLoopDefaultMode);
SET_AT_LOAD(kCFRunLoopCommonModes);

__attribute__((constructor)) static void set_constants(void) {
    kCFRunLoopDefaultModeStorage = NSDefaultRunLoopMode;
    kCFRunLoopCommonModesStorage = NSRunLoopCommonModes;
}

static ObjrtRunLoop *part_of(CFRunLoopRef loop) { return [ObjrtRunLoop of:(id)loop]; }

CFTypeID CFRunLoopGetTypeID(void) { return (CFTypeID)NSRunLoop.class; }
CFRunLoopRef CFRunLoopGetCurrent(void) { return (CFRunLoopRef)NSRunLoop.currentRunLoop; }
CFRunLoopRef CFRunLoopGetMain(void) { return (CFRunLoopRef)NSRunLoop.mainRunLoop; }
Boolean CFRunLoopIsWaiting(CFRunLoopRef loop) { return part_of(loop)->isWaiting; }
void CFRunLoopWakeUp(CFRunLoopRef loop) { [part_of(loop) wake]; }

CFRunLoopMode CFRunLoopCopyCurrentMode(CFRunLoopRef loop) {
    LOCK_RUN_LOOPS;
    Run *run = part_of(loop)->innermost;
    return run ? CFRetain(run->mode) : NULL;
}

void CFRunLoopStop(CFRunLoopRef loop) {
    LOCK_RUN_LOOPS;
    Run *run = part_of(loop)->innermost;
    if (!run) return;
    run->isStopped = true;
    CFRunLoopWakeUp(loop);
}

CFRunLoopRunResult CFRunLoopRunInMode(CFRunLoopMode mode, CFTimeInterval seconds, Boolean returnAfterSource) {
    @autoreleasepool {
        return [part_of(CFRunLoopGetCurrent()) runMode:(id)mode
                                                 until:CFAbsoluteTimeGetCurrent() + fmax(seconds, 0)
                                        returningAfter:returnAfterSource ? SourceWork : 0];
    }
}

void CFRunLoopRun(void) { CFRunLoopRunInMode(kCFRunLoopDefaultMode, INFINITY, false); }

void CFRunLoopPerformBlock(CFRunLoopRef loop, CFTypeRef modes, void (^block)(void)) {
    @autoreleasepool {
        ObjrtRunLoopBlock *item = [[[ObjrtRunLoopBlock alloc] initWithBlock:block] autorelease];
        for (NSString *mode in [(id)modes isKindOfClass:NSString.class] ? @[ (id)modes ] : (id)modes)
            [part_of(loop) add:item mode:mode];
    }
}

void CFRunLoopAddObserver(CFRunLoopRef loop, CFRunLoopObserverRef observer, CFRunLoopMode mode) {
    [part_of(loop) add:(id)observer mode:(id)mode];
}

void CFRunLoopRemoveObserver(CFRunLoopRef loop, CFRunLoopObserverRef observer, CFRunLoopMode mode) {
    [part_of(loop) remove:(id)observer mode:(id)mode];
}

Boolean CFRunLoopContainsObserver(CFRunLoopRef loop, CFRunLoopObserverRef observer, CFRunLoopMode mode) {
    return [part_of(loop) contains:(id)observer mode:(id)mode];
}

void CFRunLoopAddSource(CFRunLoopRef loop, CFRunLoopSourceRef source, CFRunLoopMode mode) {
    [part_of(loop) add:(id)source mode:(id)mode];
}

void CFRunLoopRemoveSource(CFRunLoopRef loop, CFRunLoopSourceRef source, CFRunLoopMode mode) {
    [part_of(loop) remove:(id)source mode:(id)mode];
}

Boolean CFRunLoopContainsSource(CFRunLoopRef loop, CFRunLoopSourceRef source, CFRunLoopMode mode) {
    return [part_of(loop) contains:(id)source mode:(id)mode];
}

void CFRunLoopAddTimer(CFRunLoopRef loop, CFRunLoopTimerRef timer, CFRunLoopMode mode) {
    if (!CFRunLoopContainsTimer(loop, timer, mode)) [part_of(loop) add:(id)timer mode:(id)mode];
}

void CFRunLoopRemoveTimer(CFRunLoopRef loop, CFRunLoopTimerRef timer, CFRunLoopMode mode) {
    if (loop == CFRunLoopGetCurrent()) [(id)loop objrt_removeTimer:(id)timer forMode:actual_mode((id)mode)];
    [part_of(loop) remove:(id)timer mode:(id)mode];
}

Boolean CFRunLoopContainsTimer(CFRunLoopRef loop, CFRunLoopTimerRef timer, CFRunLoopMode mode) {
    if (!CFRunLoopTimerIsValid(timer)) return false;
    if ([part_of(loop) contains:(id)timer mode:(id)mode]) return true;
    @autoreleasepool {
        return loop == CFRunLoopGetCurrent() &&
               [[(id)loop objrt_timersForMode:actual_mode((id)mode)] containsObject:(id)timer];
    }
}
