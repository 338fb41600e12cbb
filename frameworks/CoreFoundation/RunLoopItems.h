// What CoreFoundation puts in a run loop. Timers are NSTimers, and answer the same two messages.

#import "bridge.h"

// Guards every loop's items and runs, and every item's state. No code of the program's runs under it.
HIDDEN void objrt_lock_run_loops(void);
HIDDEN void objrt_unlock_run_loops(const bool *);

// Holds that lock to the end of the scope.
#define LOCK_RUN_LOOPS                                                    \
    __attribute__((cleanup(objrt_unlock_run_loops))) bool locked = true; \
    objrt_lock_run_loops()

@protocol ObjrtRunLoopItem <NSObject>
- (BOOL)isValid;
- (void)invalidate;
@optional
- (CFIndex)order;
@end

@interface NSTimer (ObjrtRunLoopItem) <ObjrtRunLoopItem>
@end

@interface ObjrtRunLoopObserver : NSObject <ObjrtRunLoopItem>
- (void)observe:(CFRunLoopActivity)activity;
@end

@interface ObjrtRunLoopSource : NSObject <ObjrtRunLoopItem>
- (void)wasAddedTo:(NSRunLoop *)loop mode:(NSString *)mode;
- (void)wasRemovedFrom:(NSRunLoop *)loop mode:(NSString *)mode;
- (bool)performIfSignalled;
@end

// It may be in several modes, and runs in the first of them that comes.
@interface ObjrtRunLoopBlock : NSObject <ObjrtRunLoopItem>
- (instancetype)initWithBlock:(void (^)(void))block;
- (void)perform;
@end

// Holds a context's info for as long as the block that captured it lives.
@interface ObjrtRunLoopInfo : NSObject {
@public
    void *pointer;
}
+ (instancetype)infoOf:(const CFRunLoopObserverContext *)context;
@end
