#import <objc/NSObject.h>

@implementation NSObject
+ (id)new {
    return class_createInstance(self, 0);
}
- (NSUInteger)hash {
    return 1234;
}
@end
