// CoreFoundation's part of an NSRunLoop: the items of each mode, and the runs that are under way.

#import "RunLoopItems.h"

// What a pass of the loop has done.
typedef NS_OPTIONS(unsigned, Work) { SourceWork = 1, TimerWork = 2, BlockWork = 4 };

typedef struct Run {
    NSString *mode;
    _Atomic bool isStopped;
    struct Run *outer;
} Run;

// With no UIKit or AppKit, the default mode is the only common one.
static inline NSString *actual_mode(NSString *mode) {
    return [mode isEqual:NSRunLoopCommonModes] ? NSDefaultRunLoopMode : mode;
}

// Any thread may send these.
@interface ObjrtRunLoop : NSObject {
@public
    NSRunLoop *loop; // It owns this object.
    int waker;       // An eventfd.
    Run *innermost;
    _Atomic bool isWaiting;
    NSMutableArray<NSTimer *> *firingTimers;
}

+ (instancetype)of:(NSRunLoop *)loop;
+ (void)invalidate:(id<ObjrtRunLoopItem>)item;
+ (void)wakeThoseWith:(id<ObjrtRunLoopItem>)item;

- (void)add:(id<ObjrtRunLoopItem>)item mode:(NSString *)mode;
- (void)remove:(id<ObjrtRunLoopItem>)item mode:(NSString *)mode;
- (bool)contains:(id<ObjrtRunLoopItem>)item mode:(NSString *)mode;
// A new array of the valid ones, in their order.
- (NSArray *)itemsOfClass:(Class)kind mode:(NSString *)mode;
- (void)wake;

@end

// Only the loop's own thread may send these.
@interface ObjrtRunLoop (Running)
- (bool)isEmptyInMode:(NSString *)mode;
- (CFRunLoopRunResult)runMode:(NSString *)mode until:(CFAbsoluteTime)deadline returningAfter:(Work)enough;
@end
