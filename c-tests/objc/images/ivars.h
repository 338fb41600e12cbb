// Base has GROWTH more bytes in its own library than its subclasses were compiled for.
#import "objc-check.h"

@interface Base : NSObject {
    char small;
#if GROWTH
    char added[GROWTH];
#endif
}
- (void)fill;
- (void)check;
@end

@interface Derived : Base
@end
