#import <objc/NSObject.h>
#include <stdio.h>

@interface Part : NSObject
@end

@implementation Part
+ (void)load {
    puts("class");
}
@end
