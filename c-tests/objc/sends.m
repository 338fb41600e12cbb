// Each kind of result comes back from an ordinary send, a super send and a send to nil.
#import "objc-check.h"

typedef struct { long a, b, c, d; } Large;
typedef struct { long whole; double part; } Mixed;

@interface Base : NSObject
@end
@implementation Base
+ (int)rank { return 1; }
- (Large)large:(long)n { return (Large){n, n + 1, n + 2, n + 3}; }
- (Mixed)mixed { return (Mixed){7, 0.5}; }
- (long double)precise { return 1.25L; }
- (_Complex long double)complex { return __builtin_complex(1.0L, 2.0L); }
- (__int128)wide { return (__int128)3 << 64; }
@end

@interface Derived : Base
@end
@implementation Derived
+ (int)rank { return [super rank] + 1; }
- (Large)large:(long)n { return [super large:n * 10]; }
- (long double)precise { return [super precise] * 2; }
@end

int main(void) {
    Derived *object = [Derived new], *volatile none = nil;
    // More rounds than the x87 stack has registers.
    for (int round = 0; round < 20; round++) {
        CHECK_EQUAL([Derived rank], 2);
        CHECK_EQUAL([object large:4].d, 43);
        CHECK([object mixed].whole == 7 && [object mixed].part == 0.5);
        CHECK([object precise] == 2.5L && __imag__[object complex] == 2.0L);
        CHECK([object wide] >> 64 == 3);
        CHECK([none large:4].d == 0 && [none mixed].part == 0 && [none wide] == 0);
        CHECK([none precise] == 0 && [none complex] == 0);
    }
    CHECK(sel_isEqual(@selector(large:), sel_registerName("large:")));
    CHECK_TEXT(sel_getName(@selector(large:)), "large:");
    RELEASE(object);
}
