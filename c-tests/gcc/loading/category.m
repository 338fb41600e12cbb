#include "classes.h"

@implementation NSObject (Extra)
+ (void)load {
    note("category");
}
+ (const char *)extra {
    return [@"extra" cString];
}
@end
