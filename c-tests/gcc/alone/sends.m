// Sends, super sends, categories, +initialize, and messages to nil.
#include "root.h"

typedef struct {
    long a, b, c;
} Triple;

static int initialized;

@interface Shape : Root
@end
@implementation Shape
+ (void)initialize {
    initialized++;
}
+ (int)kind {
    return 1;
}
- (int)sides {
    return 3;
}
- (int)replaced {
    return 1;
}
- (Triple)triple {
    return (Triple){1, 2, 3};
}
@end

@interface Square : Shape
@end
@implementation Square
+ (int)kind {
    return [super kind] + 10;
}
- (int)sides {
    return [super sides] + 1;
}
@end

@interface Square (Later)
@end
@implementation Square (Later)
+ (int)superKind {
    return [super kind];
}
- (int)superSides {
    return [super sides];
}
@end

@interface Shape (Replacing)
@end
@implementation Shape (Replacing)
- (int)replaced {
    return 2;
}
@end

int main(void) {
    EXPECT(initialized == 0);
    Square *square = [Square new];
    EXPECT(initialized == 2);
    EXPECT([square sides] == 4 && [square superSides] == 3);
    EXPECT([Square kind] == 11 && [Square superKind] == 1);
    EXPECT([square replaced] == 2 && [square triple].c == 3);

    Square *nothing = nil;
    EXPECT([nothing sides] == 0);
    [nothing triple];
    object_dispose(square);
    return 0;
}
