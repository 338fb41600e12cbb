// Nothing refers to this file, and it has no global symbol.
#import <objc/NSObject.h>

@implementation NSObject (Extra)
+ (void)extra {
}
@end
