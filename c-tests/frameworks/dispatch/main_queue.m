// The main thread's run loop drains the main queue.
#import <Foundation/Foundation.h>

#include "check.h"

int main(void) {
    @autoreleasepool {
        NSMutableString *order = [NSMutableString string];
        dispatch_async(dispatch_get_main_queue(), ^{ [order appendString:@"a"]; });
        dispatch_async(dispatch_get_global_queue(0, 0), ^{
            dispatch_sync(dispatch_get_main_queue(), ^{ [order appendString:NSThread.isMainThread ? @"b" : @"?"]; });
            dispatch_after(dispatch_time(DISPATCH_TIME_NOW, NSEC_PER_MSEC), dispatch_get_main_queue(),
                           ^{ [order appendString:@"c"]; });
        });
        while (order.length < 3) [NSRunLoop.mainRunLoop runMode:NSDefaultRunLoopMode beforeDate:NSDate.distantFuture];
        CHECK_TEXT(order.UTF8String, "abc");
    }
}
