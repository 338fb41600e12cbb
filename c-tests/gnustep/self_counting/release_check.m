// Base still finds a release too many once weak references are in use.
#include "../counter.h"

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Counter *counter = [[[[Counter new] autorelease] retain] autorelease];
    id weak;
    objc_initWeak(&weak, counter);
    [NSObject enableDoubleReleaseCheck:YES];
    volatile BOOL was_found = NO;
    @try {
        [counter release];
    } @catch (NSException *exception) {
        was_found = YES;
    }
    EXPECT(was_found);
    was_found = NO;
    @try {
        NSDecrementExtraRefCountWasZero(counter);
    } @catch (NSException *exception) {
        was_found = [[exception name] isEqual:NSGenericException];
    }
    [NSObject enableDoubleReleaseCheck:NO];
    EXPECT(was_found && [counter retainCount] == 2);
    [pool release];
    EXPECT(deaths == 1 && IS_CLEARED(weak));
    return 0;
}
