#include "classes.h"

@implementation NSObject
+ (void)load {
    note("root");
}
+ (int)depth {
    return 1;
}
@end
