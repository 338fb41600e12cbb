// The suite compiles this class for the other ABIs.
#import "shape.h"

@implementation Shape
+ (const char *)greeting {
    return "hello";
}

- (long)sides {
    return sides;
}
@end
