// The headers as modules, in Objective-C++ and without ARC.
// flags: -fmodules -fcxx-modules
@import CoreFoundation;
@import CoreGraphics;
#include <sys/xattr.h>

int main() {
    CFRunLoopActivity both = kCFRunLoopEntry | kCFRunLoopExit;
    CFStringRef text =
        CFStringCreateWithFormat(NULL, NULL, CFSTR("%lu %g"), both, CGAffineTransformIdentity.a);
    @autoreleasepool {
        return ![CFBridgingRelease(text) isEqual:@"129 1"] || getxattr("absent", "a", NULL, 0, 0, 0) != -1;
    }
}
