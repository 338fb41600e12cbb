// A program's own NSObject is the one that its classes get, though it is linked after them.
#include "../expect.h"
#import <objc/NSObject.h>

@interface Heir : NSObject
@end
@implementation Heir
@end

int main(void) {
    EXPECT([[Heir new] hash] == 1234);
    return 0;
}
