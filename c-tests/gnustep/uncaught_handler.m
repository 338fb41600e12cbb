// The runtime's handler for uncaught exceptions stays, though it is set before Base sets its own.
#include "counter.h"
#include <objc/objc-exception.h>
#include <unistd.h>

static void uncaught(id exception) {
    _exit([[exception name] isEqual:@"PaperJam"] ? 0 : 2);
}

int main(void) {
    objc_setUncaughtExceptionHandler(uncaught);
    [NSAutoreleasePool new];
    [NSException raise:@"PaperJam" format:@"tray 2"];
    return 3;
}
