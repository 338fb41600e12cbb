#import <objc/NSObject.h>
#include <stdio.h>

@implementation NSObject (Part)
+ (void)load {
    puts("category");
}
@end
