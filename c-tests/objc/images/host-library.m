// Loaded before the program, whose class it extends and subclasses.
#import "host.h"

@implementation Host (Library)
+ (void)load { note("Host(Library)"); }
- (const char *)origin { return "library"; }
@end

@implementation Guest
+ (void)load { note("Guest"); }
- (int)version { return [super version] + 1; }
@end

// The program has one too.
@interface Twin : NSObject
@end
@implementation Twin
+ (void)load { note("library's Twin"); }
@end
