// Timers, which are NSTimers.

#import "ObjrtRunLoop.h"

// Unlike one of Base 1.31's, it can be invalidated from any thread, and lets go of its block then.
@interface ObjrtCFTimer : NSTimer
@property(atomic, copy) void (^handler)(CFRunLoopTimerRef);
@end

@implementation ObjrtCFTimer

- (void)fire {
    void (^handler)(CFRunLoopTimerRef) = self.handler;
    if (handler) handler((CFRunLoopTimerRef)self);
    if (!self.timeInterval) [self invalidate];
}

// NSTimer's dealloc sends this too.
- (void)invalidate {
    [super invalidate];
    self.handler = nil;
}

@end

CFTypeID CFRunLoopTimerGetTypeID(void) { return (CFTypeID)NSTimer.class; }

CFRunLoopTimerRef CFRunLoopTimerCreateWithHandler(ALLOCATOR, CFAbsoluteTime fireDate, CFTimeInterval interval,
                                                  __unused CFOptionFlags flags, __unused CFIndex order,
                                                  void (^handler)(CFRunLoopTimerRef)) {
    CFDateRef date = CFDateCreate(NULL, fireDate);
    ObjrtCFTimer *timer = [[ObjrtCFTimer alloc] initWithFireDate:(id)date
                                                        interval:interval
                                                          target:nil
                                                        selector:NULL
                                                        userInfo:nil
                                                         repeats:interval > 0];
    CFRelease(date);
    timer.handler = handler;
    return (CFRunLoopTimerRef)timer;
}

CFRunLoopTimerRef CFRunLoopTimerCreate(ALLOCATOR, CFAbsoluteTime fireDate, CFTimeInterval interval,
                                       CFOptionFlags flags, CFIndex order, CFRunLoopTimerCallBack callback,
                                       CFRunLoopTimerContext *context) {
    @autoreleasepool {
        ObjrtRunLoopInfo *info = [ObjrtRunLoopInfo infoOf:context];
        __auto_type handler = ^(CFRunLoopTimerRef timer) {
            if (callback) callback(timer, info->pointer);
        };
        return CFRunLoopTimerCreateWithHandler(NULL, fireDate, interval, flags, order, handler);
    }
}

CFAbsoluteTime CFRunLoopTimerGetNextFireDate(CFRunLoopTimerRef timer) {
    LOCK_RUN_LOOPS;
    return [(NSTimer *)timer fireDate].timeIntervalSinceReferenceDate;
}

void CFRunLoopTimerSetNextFireDate(CFRunLoopTimerRef timer, CFAbsoluteTime fireDate) {
    CFDateRef date = CFDateCreate(NULL, fireDate);
    LOCK_RUN_LOOPS;
    [(NSTimer *)timer setFireDate:(id)date];
    CFRelease(date);
    [ObjrtRunLoop wakeThoseWith:(id)timer];
}

CFTimeInterval CFRunLoopTimerGetInterval(CFRunLoopTimerRef timer) { return [(NSTimer *)timer timeInterval]; }
Boolean CFRunLoopTimerDoesRepeat(CFRunLoopTimerRef timer) { return CFRunLoopTimerGetInterval(timer) > 0; }
Boolean CFRunLoopTimerIsValid(CFRunLoopTimerRef timer) { return [(NSTimer *)timer isValid]; }
void CFRunLoopTimerInvalidate(CFRunLoopTimerRef timer) { [ObjrtRunLoop invalidate:(id)timer]; }
