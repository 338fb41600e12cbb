#import "ivars.h"

typedef struct __attribute__((aligned(64))) { char bytes[3]; } Line;

#define CHECK_ALIGNED(ivar, alignment)                   \
    do {                                                 \
        volatile uintptr_t address = (uintptr_t)&(ivar); \
        CHECK_EQUAL(address % alignment, 0);             \
    } while (0)

// Its only ivar fits in the padding that Base had.
@interface Tucked : Base {
    char tucked;
}
@end
@implementation Tucked
- (void)fill { [super fill], tucked = 2; }
- (void)check {
    [super check];
    CHECK_EQUAL(tucked, 2);
}
@end

@interface Packed : Tucked {
    int a : 3, b : 7, c : 9, : 0, d : 20;
    char after;
    long double precise;
}
@end
@implementation Packed
- (void)fill { [super fill], a = -2, b = 63, c = -256, d = 99999, after = 3, precise = 0.5L; }
- (void)check {
    [super check];
    CHECK(a == -2 && b == 63 && c == -256 && d == 99999 && after == 3 && precise == 0.5L);
    CHECK_ALIGNED(precise, _Alignof(long double));
}
@end

// The compiler does not record this alignment.
@interface Attributed : Packed {
#ifdef OBJRT_APPLE_ABI // Nor, for that ABI, the padding before a class's first ivar.
    char first;
#endif
    int wide __attribute__((aligned(32)));
}
@end
@implementation Attributed
- (void)fill { [super fill], wide = 4; }
- (void)check {
    [super check];
    CHECK_EQUAL(wide, 4);
    CHECK_ALIGNED(wide, 32);
}
@end

@implementation Derived {
    Line line;
    char last;
}
- (void)fill { [super fill], line = (Line){"ab"}, last = 5; }
- (void)check {
    [super check];
    CHECK(!strcmp(line.bytes, "ab") && last == 5);
    CHECK_ALIGNED(line, 64);
}
@end
