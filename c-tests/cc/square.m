// Needs each kind of stand-in for Shape: class, metaclass, ivar and catch type.
#import "shape.h"
#include <stdio.h>

@interface Square : Shape
@end

@implementation Square
@end

int main(void) {
    Square *square = [Square new];
    square->sides = 4;
    @try {
        @throw square;
    } @catch (Shape *shape) {
        if ([shape sides] == 4 && shape->corners == 0) puts([Square greeting]);
    }
}
