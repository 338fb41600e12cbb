// A subclass comes first, in a file whose text shows it.
#import <objc/NSObject.h>
#include "../check.h"

@interface Shape : NSObject
@property long sides;
@end

#ifdef ALIAS
@compatibility_alias Figure Shape;
@interface Square : Figure
#else
@interface Square : Shape
#endif
@property long width;
@end

@implementation Square
@end

@implementation Shape
@end

@implementation Shape (Corners)
- (long)corners {
    return self.sides;
}
@end

int main(void) {
    Square *square = [Square new];
    square.width = 9;
    [(id)square setSides:4];
    CHECK(square.width == 9 && [(id)square corners] == 4);
    [square release];
}
