#import <objc/NSObject.h>

@interface Word : NSObject
+ (const char *)text;
@end
