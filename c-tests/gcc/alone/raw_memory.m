// object_setClass makes an object of memory that holds anything, as GNUstep Base does on its stack.
#include "root.h"

@interface Box : Root
@end
@implementation Box
- (int)answer {
    return 42;
}
@end

int main(void) {
    unsigned long leftovers[] = {0, 8, 0x1000, 0xdeadface, -16ul};
    for (int i = 0; i < 5; i++) {
        unsigned long memory = leftovers[i];
        Box *box = (Box *)&memory;
        EXPECT(object_setClass(box, objc_getClass("Box")) == (Class)leftovers[i]);
        EXPECT([box answer] == 42);
    }

    id real = [Root new];
    EXPECT(object_setClass(real, objc_getClass("Box")) == objc_getClass("Root"));
    EXPECT([real answer] == 42);
    object_dispose(real);
    return 0;
}
