// A library that subclasses and messages a class of the program's, which is loaded after it.
#import "objc/objc-check.h"
#import "other.h"

@interface Eager : Other
@end
@implementation Eager
+ (void)load { CHECK([self superclass] == [Other class] && [self depth] == 1); }
@end

__attribute__((constructor)) static void maybe_use(void) {
    if (getenv("USE_EARLY")) [Other depth];
}
