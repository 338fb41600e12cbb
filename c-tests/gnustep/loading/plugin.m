// The code of the bundle that bundle.m loads.
#import <Foundation/Foundation.h>
#include <objc/objc-arc.h>

@interface Plugin : NSObject
@end
@implementation Plugin
- (NSString *)greeting { return @"from the bundle's own class"; }
- (void)watch:(id)object in:(id *)weak { objc_initWeak(weak, object); }
@end

@interface PluginHelper : Plugin
@end
@implementation PluginHelper
@end

@implementation NSString (Plugin)
- (NSUInteger)doubledLength { return 2 * [self length]; }
@end
