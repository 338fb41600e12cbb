#include "classes.h"

@implementation Child
+ (void)load {
    note("child");
}
+ (int)depth {
    return [super depth] + 1;
}
@end
