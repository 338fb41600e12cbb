// Variables are initialized in the file's order, although a subclass comes first.
#import <objc/NSObject.h>
#include "../check.h"

static int order;
namespace inner {
int first = ++order;
}
int second = ++order;
extern "C" int from_c(void);

@interface Shape : NSObject
@property long sides;
@end

@interface Square : Shape
@property long width;
@end

@implementation Square
@end

#ifdef C_FUNCTION_BETWEEN
int from_c(void) { return 3; }
#endif

@implementation Shape
@end

#ifndef C_FUNCTION_BETWEEN
int from_c(void) { return 3; }
#endif

int main(void) {
    CHECK(inner::first == 1 && second == 2 && from_c() == 3);
    Square *square = [Square new];
    square.width = 9, square.sides = 4;
    CHECK(square.width == 9 && square.sides == 4);
    [square release];
}
