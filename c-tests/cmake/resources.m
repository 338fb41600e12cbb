// Needs what only `make gnustep` builds, and prints where Base has its resources.
#import <Foundation/Foundation.h>

int main(void) {
    @autoreleasepool {
        dispatch_sync(dispatch_get_global_queue(0, 0), ^{
            puts([NSBundle bundleForLibrary:@"gnustep-base"].resourcePath.UTF8String);
        });
    }
}
