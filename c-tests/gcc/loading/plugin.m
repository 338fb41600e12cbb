#include "classes.h"

@protocol Late
- (float)onlyDeclared;
@end

Protocol *late_protocol(void) {
    return @protocol(Late);
}

@interface Plugin : Child
@end
@implementation Plugin
+ (void)load {
    note("plugin");
}
- (double)onlyDefined {
    return 1;
}
@end

@interface Child (Plugin)
@end
@implementation Child (Plugin)
+ (int)depth {
    return 7;
}
@end
