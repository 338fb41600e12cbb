#include "classes.h"

@interface Plugin : Child
@end
@implementation Plugin
+ (void)load {
    note("plugin");
}
@end

@interface Child (Plugin)
@end
@implementation Child (Plugin)
+ (int)depth {
    return 7;
}
@end
