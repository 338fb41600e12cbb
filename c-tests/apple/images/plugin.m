#import "objc/objc-check.h"

@protocol Early
@end

@interface Plugin : NSObject <Early>
@end
@implementation Plugin
+ (void)load { note("load"); }
- (const char *)text { return @"literal".UTF8String; }
@end

@implementation NSObject (Plugin)
- (int)added { return 3; }
@end
