#import "ivars.h"

@implementation Base
- (void)fill {
    small = 1;
#if GROWTH
    memset(added, 0x5a, GROWTH);
#endif
}
- (void)check {
    CHECK_EQUAL(small, 1);
#if GROWTH
    for (int i = 0; i < GROWTH; i++) CHECK_EQUAL(added[i], 0x5a);
#endif
}
@end
