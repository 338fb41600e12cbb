#import "host.h"

@implementation Guest
+ (void)load { note("Guest"); }
@end
