// Lets an exception from a timer reach whoever runs the run loop, as Apple's does. Base 1.31 logs it and
// goes on, so a test that threw there, or in `performSelector:withObject:afterDelay:`, would pass.

#define EXPOSE_NSTimer_IVARS 1
#import "overriding.h"

@implementation NSTimer (Darwin)

- (void)fire {
    if (_invalidated) return;
    // The callback may invalidate the timer, which releases these.
    id target = [_target retain];
    GSTimerBlock block = [_block retain];
    BOOL returned = NO;
    @try {
        if (block) block(self);
        else if (_selector) [target performSelector:_selector withObject:self];
        else [target invoke];
        returned = YES;
    } @finally {
        // Base's run loop does not take back a timer that threw.
        if (!_repeats || !returned) [self invalidate];
        [target release], [block release];
    }
}

@end
