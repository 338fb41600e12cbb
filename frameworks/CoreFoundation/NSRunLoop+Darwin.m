// Makes NSRunLoop and CFRunLoop one. Also, Base 1.31 takes NSRunLoopCommonModes for the name of a mode that
// nobody runs, so each way of adding to a mode is wrapped.

#import "../Foundation/overriding.h"
#import "ObjrtRunLoop.h"

@implementation NSRunLoop (Darwin)

+ (void)load {
    OBJRT_WRAP(self, runMode:beforeDate:);
    OBJRT_WRAP(self, addTimer:forMode:);
    OBJRT_WRAP(self, addEvent:type:watcher:forMode:);
    OBJRT_WRAP(self, removeEvent:type:forMode:all:);
    OBJRT_WRAP(self, performSelector:target:argument:order:modes:);
}

- (CFRunLoopRef)getCFRunLoop {
    return (CFRunLoopRef)self;
}

- (void)performBlock:(void (^)(void))block {
    CFRunLoopPerformBlock((CFRunLoopRef)self, kCFRunLoopDefaultMode, block);
}

- (void)performInModes:(NSArray<NSRunLoopMode> *)modes block:(void (^)(void))block {
    CFRunLoopPerformBlock((CFRunLoopRef)self, modes, block);
}

// Like Base's, and unlike Apple's, it returns after a timer too. Programs for GNUstep wait for that.
- (BOOL)objrt_runMode:(NSString *)mode beforeDate:(NSDate *)date {
    @autoreleasepool {
        ObjrtRunLoop *part = [ObjrtRunLoop of:self];
        // Base still has queued notifications to post.
        if (!mode || [part isEmptyInMode:mode]) return [self objrt_runMode:mode beforeDate:nil];
        [part runMode:mode
                     until:date.timeIntervalSinceReferenceDate
            returningAfter:SourceWork | TimerWork | BlockWork];
        return YES;
    }
}

// If an observer adds something just before the wait, or another thread during it, the loop must look again.
- (void)objrt_wakeIfRunning {
    LOCK_RUN_LOOPS;
    ObjrtRunLoop *part = [ObjrtRunLoop of:self];
    if (part->innermost) [part wake];
}

- (void)objrt_addTimer:(NSTimer *)timer forMode:(NSString *)mode {
    [self objrt_addTimer:timer forMode:actual_mode(mode)];
    [self objrt_wakeIfRunning];
}

- (void)objrt_addEvent:(void *)data type:(RunLoopEventType)type watcher:(id)watcher forMode:(NSString *)mode {
    [self objrt_addEvent:data type:type watcher:watcher forMode:actual_mode(mode)];
    [self objrt_wakeIfRunning];
}

- (void)objrt_removeEvent:(void *)data type:(RunLoopEventType)type forMode:(NSString *)mode all:(BOOL)all {
    [self objrt_removeEvent:data type:type forMode:actual_mode(mode) all:all];
}

- (void)objrt_performSelector:(SEL)selector
                       target:(id)target
                     argument:(id)argument
                        order:(NSUInteger)order
                        modes:(NSArray *)given {
    NSMutableSet *modes = [NSMutableSet set];
    for (NSString *mode in given) [modes addObject:actual_mode(mode)];
    [self objrt_performSelector:selector target:target argument:argument order:order modes:modes.allObjects];
}

@end
