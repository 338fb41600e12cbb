// The main run loop runs what is sent to libdispatch's main queue, from any thread and in order.
#import <Foundation/Foundation.h>
#include <dispatch/dispatch.h>

#include "check.h"

static int step;

static void run_until(int wanted) {
    NSDate *limit = [NSDate dateWithTimeIntervalSinceNow:60];
    while (step < wanted)
        CHECK(limit.timeIntervalSinceNow > 0 && [NSRunLoop.currentRunLoop runMode:NSDefaultRunLoopMode beforeDate:limit]);
}

int main(void) {
    @autoreleasepool {
        dispatch_queue_t main = dispatch_get_main_queue();
        dispatch_async(main, ^{
            dispatch_async(main, ^{ CHECK(step++ == 1); });
            // A run loop inside a block must not start the next one.
            [NSRunLoop.currentRunLoop runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.01]];
            CHECK(step++ == 0);
        });
        run_until(2);

        dispatch_async(dispatch_get_global_queue(0, 0), ^{
            dispatch_sync(main, ^{ CHECK(NSThread.isMainThread && step++ == 2); });
            dispatch_after(dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_MSEC), main, ^{ step++; });
        });
        run_until(4);
    }
}
