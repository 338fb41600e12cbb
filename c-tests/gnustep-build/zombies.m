// With NSZombieEnabled, Base hears of a counting message to a dead object, also where compiled code
// calls the runtime in place of sending it.
#import <Foundation/Foundation.h>

#include "check.h"

int main(void) {
    @autoreleasepool {
        id dead = [NSObject new], weak;
        objc_initWeak(&weak, dead);
        [dead release];
        CHECK(objc_loadWeakRetained(&weak) == nil);
        objc_destroyWeak(&weak);

        [dead retain];
        [dead release];
    }
}
