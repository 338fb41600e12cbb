#import <objc/NSObject.h>

@interface Word : NSObject
@end

@interface Word (Greeting)
+ (const char *)greeting;
@end
