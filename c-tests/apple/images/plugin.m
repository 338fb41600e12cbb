#import "objc/objc-check.h"

@protocol Early
@end

@interface Plugin : NSObject <Early>
@end
@implementation Plugin
+ (id)ready { return note("load"), @"literal"; }
+ (void)load { [self ready]; }
- (const char *)text { return @"literal".UTF8String; }
@end

@implementation NSObject (Plugin)
- (int)added { return 3; }
@end
