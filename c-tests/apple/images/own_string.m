// A library whose class has a built-in one's name, although the runtime's symbol comes first.
#include "check.h"

__attribute__((objc_root_class))
@interface NSString
@end
@implementation NSString
+ (int)own { return 1; }
@end

@interface Text : NSString
@end
@implementation Text
+ (void)load { CHECK([NSString own] && [Text own]); }
@end
