// What Base's run loop keeps for a mode: timers, watched descriptors and queued messages. Its interface
// only waits and handles in one step, and an observer must come between the two. So we wait for it, and
// let it handle what is ready. Only the loop's own thread may use these.

#import "bridge.h"

@interface NSRunLoop (ObjrtBase)

- (void)objrt_setCurrentMode:(NSString *)mode;

// Base polls only a mode that has something in it. This is such a thing, and never has an event.
- (void)objrt_addPlaceholder:(int)descriptor forMode:(NSString *)mode;
- (void)objrt_removePlaceholder:(int)descriptor forMode:(NSString *)mode;

- (bool)objrt_hasInputsForMode:(NSString *)mode besides:(int)placeholder;
- (NSArray<NSTimer *> *)objrt_timersForMode:(NSString *)mode;
- (void)objrt_removeTimer:(NSTimer *)timer forMode:(NSString *)mode;

// Fires at most one timer, and handles the input that is ready. Gives whether there was any input.
- (bool)objrt_takeInputForMode:(NSString *)mode;

// Sleeps until the last of those calls has more to do, `waker` is readable, or the time is up.
- (void)objrt_waitInMode:(NSString *)mode waker:(int)waker seconds:(double)seconds;

@end

// Base's own, which NSRunLoop+Darwin.m has wrapped.
@interface NSRunLoop (ObjrtWrapped)
- (void)objrt_addEvent:(void *)data type:(RunLoopEventType)type watcher:(id)watcher forMode:(NSString *)mode;
@end
