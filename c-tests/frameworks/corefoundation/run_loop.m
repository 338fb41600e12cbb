// CFRunLoop and NSRunLoop are one loop.
#import <Foundation/Foundation.h>
#include <sched.h>

#include "check.h"

static NSMutableString *events;

static void check_events(const char *expected) {
    CHECK_TEXT(events.UTF8String, expected);
    [events setString:@""];
}

static void on_a_thread(void (^work)(CFRunLoopRef loop)) {
    dispatch_semaphore_t done = dispatch_semaphore_create(0);
    [NSThread detachNewThreadWithBlock:^{
        work(CFRunLoopGetCurrent());
        dispatch_semaphore_signal(done);
    }];
    dispatch_semaphore_wait(done, DISPATCH_TIME_FOREVER);
}

static void once_waiting(CFRunLoopRef loop, dispatch_block_t work) {
    dispatch_async(dispatch_get_global_queue(0, 0), ^{
        while (!CFRunLoopIsWaiting(loop)) sched_yield();
        work();
    });
}

static CFRunLoopObserverRef add_observer(CFOptionFlags activities, bool repeats, CFIndex order,
                                         void (^handler)(CFRunLoopActivity)) {
    CFRunLoopObserverRef observer = CFRunLoopObserverCreateWithHandler(
        NULL, activities, repeats, order, ^(UNUSED CFRunLoopObserverRef self, CFRunLoopActivity activity) {
            handler(activity);
        });
    CFRunLoopAddObserver(CFRunLoopGetCurrent(), observer, kCFRunLoopCommonModes);
    return (CFRunLoopObserverRef)CFAutorelease(observer);
}

// Work of the main queue comes after the wait, and NSRunLoop's method tells the observers.
static void observers(void) {
    CFRunLoopObserverRef all = add_observer(kCFRunLoopAllActivities, true, 0, ^(CFRunLoopActivity activity) {
        [events appendFormat:@"%lu ", activity];
    });
    CFRunLoopObserverRef once =
        add_observer(kCFRunLoopBeforeWaiting, false, -1, ^(UNUSED CFRunLoopActivity activity) {
            [events appendString:@"first "];
            dispatch_async(dispatch_get_main_queue(), ^{
                [events appendString:@"queue "];
            });
        });
    CHECK([NSRunLoop.currentRunLoop runMode:NSDefaultRunLoopMode beforeDate:NSDate.distantFuture]);
    check_events("1 2 4 first 32 64 queue 128 ");
    CHECK(!CFRunLoopObserverIsValid(once) &&
          CFRunLoopContainsObserver(CFRunLoopGetMain(), all, kCFRunLoopDefaultMode));
    CHECK_EQUAL(CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0, false), kCFRunLoopRunTimedOut);
    check_events("1 2 4 128 ");
    CFRunLoopObserverInvalidate(all);

    // How OCHamcrest polls.
    __block int passes = 0;
    CFRunLoopObserverRef poller =
        add_observer(kCFRunLoopBeforeWaiting, true, 0, ^(UNUSED CFRunLoopActivity activity) {
            (++passes == 5 ? CFRunLoopStop : CFRunLoopWakeUp)(CFRunLoopGetCurrent());
        });
    CHECK_EQUAL(CFRunLoopRunInMode(kCFRunLoopDefaultMode, 1e10, false), kCFRunLoopRunStopped);
    CFRunLoopRemoveObserver(CFRunLoopGetCurrent(), poller, kCFRunLoopDefaultMode);
}

static void timers(CFRunLoopRef loop) {
    CHECK_EQUAL(CFRunLoopRunInMode(kCFRunLoopDefaultMode, 1e10, false), kCFRunLoopRunFinished);
    CFRunLoopTimerRef timer =
        CFRunLoopTimerCreateWithHandler(NULL, 1e12, 0.001, 0, 0, ^(CFRunLoopTimerRef self) {
            [events appendString:@"t"];
            CFRunLoopRunInMode(kCFRunLoopDefaultMode, 0.003, false);
            if (events.length == 3) CFRunLoopTimerInvalidate(self);
        });
    CFRunLoopAddTimer(loop, timer, kCFRunLoopDefaultMode);
    once_waiting(loop, ^{ CFRunLoopTimerSetNextFireDate(timer, 0); });
    CFRunLoopRun();
    check_events("ttt");
    CFRelease(timer);

    NSTimer *removed = [NSTimer scheduledTimerWithTimeInterval:0 repeats:NO block:^(UNUSED NSTimer *self) {
        FAIL("fired");
    }];
    CFRunLoopRemoveTimer(loop, (__bridge CFRunLoopTimerRef)removed, kCFRunLoopDefaultMode);
    NSTimer *common = [NSTimer timerWithTimeInterval:0.001 repeats:NO block:^(UNUSED NSTimer *self) {
        [events appendString:@"c"];
    }];
    [NSRunLoop.currentRunLoop addTimer:common forMode:NSRunLoopCommonModes];
    [NSRunLoop.currentRunLoop run];
    check_events("c");
}

static void perform(void *name) { [events appendFormat:@"%s ", (char *)name]; }
static void cancel(UNUSED void *name, UNUSED CFRunLoopRef loop, UNUSED CFRunLoopMode mode) {
    perform("cancel");
}

static void sources_and_blocks(CFRunLoopRef loop) {
    CFRunLoopSourceContext context = {.info = "source", .perform = perform, .cancel = cancel};
    CFRunLoopSourceRef source = CFRunLoopSourceCreate(NULL, 0, &context);
    CFRunLoopAddSource(loop, source, CFSTR("mine"));
    [NSRunLoop.currentRunLoop performBlock:^{ perform("default"); }];
    once_waiting(loop, ^{
        CFRunLoopSourceSignal(source);
        CFRunLoopWakeUp(loop);
    });
    CHECK_EQUAL(CFRunLoopRunInMode(CFSTR("mine"), 1e10, true), kCFRunLoopRunHandledSource);
    once_waiting(loop, ^{
        CFRunLoopPerformBlock(loop, (__bridge CFTypeRef) @[ @"mine", NSDefaultRunLoopMode ], ^{
            perform((void *)NSRunLoop.currentRunLoop.currentMode.UTF8String);
            CFRunLoopSourceInvalidate(source);
        });
    });
    CHECK_EQUAL(CFRunLoopRunInMode(CFSTR("mine"), 1e10, false), kCFRunLoopRunFinished);
    CFRunLoopRun();
    check_events("source mine cancel default ");
    CFRelease(source);
}

// An exception from a queued message comes out of the loop, and the next message is still sent.
static void exceptions(void) {
    NSException *thrown = [NSException exceptionWithName:@"thrown" reason:nil userInfo:nil];
    [thrown performSelectorOnMainThread:@selector(raise) withObject:nil waitUntilDone:NO];
    [events performSelectorOnMainThread:@selector(appendString:) withObject:@"next " waitUntilDone:NO];
    @try {
        while (!events.length) CFRunLoopRunInMode(kCFRunLoopDefaultMode, 1e10, true);
    } @catch (NSException *caught) {
        [events appendString:caught.name];
    }
    check_events("next thrown");
}

int main(void) {
    @autoreleasepool {
        events = [NSMutableString string];
        // Another thread is the first to ask for the main loop.
        __block CFRunLoopRef main_loop;
        on_a_thread(^(UNUSED CFRunLoopRef loop) { main_loop = CFRunLoopGetMain(); });
        CHECK(main_loop == NSRunLoop.currentRunLoop.getCFRunLoop);
        observers();
        exceptions();
        on_a_thread(^(CFRunLoopRef loop) { timers(loop); });
        on_a_thread(^(CFRunLoopRef loop) { sources_and_blocks(loop); });

        once_waiting(main_loop, ^{
            [events performSelectorOnMainThread:@selector(appendString:)
                                     withObject:@"sent"
                                  waitUntilDone:YES
                                          modes:@[ NSRunLoopCommonModes ]];
            CFRunLoopStop(main_loop);
        });
        CFRunLoopRun();
        check_events("sent");
    }
}
