// A program, a library that it links, and the plug-ins that it opens.
#import "objc-check.h"

@protocol Shared
- (int)version;
@end

@interface Host : NSObject <Shared>
@end

@interface Guest : Host
@end
