#include "check.h"
#import <objc/NSObject.h>

@protocol Powered <NSObject>
- (int)volts;
@end

@protocol Plug <Powered>
- (void)insert;
@end

// What the library's +load took `@protocol(Plug)` to be.
extern Protocol *plug_in_load;
