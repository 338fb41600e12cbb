// The +load methods of an image that a +load opens run after that one has returned.
#import "host.h"
#include <dlfcn.h>

@implementation Host
+ (void)load {
    CHECK(dlopen(getenv("LIBRARY"), RTLD_NOW) && objc_getClass("Guest"));
    note("Host");
}
- (int)version { return 1; }
@end

@implementation Host (Last)
+ (void)load { note("Host(Last)"); }
@end

int main(void) { CHECK_NOTES("Host Guest Host(Last)"); }
