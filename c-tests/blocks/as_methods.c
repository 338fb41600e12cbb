// Compiled blocks are methods with every kind of result and with arguments on the stack.
#include "check.h"

typedef struct { long a, b, c, d; } Big;
typedef struct { double x, y; } Point;

int main(void) {
    Class cls = make_class("NSObject", "Host");
    id host = class_createInstance(cls, 0);
    long bias = 1000;
    IMP imps[] = {
        imp_implementationWithBlock((id) ^ (id self, Big in, long a, long b, long c, long d) {
            return (Big){in.d + bias, (long)self, a + b, c + d};
        }),
        imp_implementationWithBlock((id) ^ (UNUSED id self, Point p) { return (Point){p.y, p.x}; }),
        imp_implementationWithBlock((id) ^ (UNUSED id self, long double x) { return x + bias; }),
    };
    ADD_METHOD(cls, "big", imps[0], "{Big=qqqq}@:{Big=qqqq}qqqq");
    ADD_METHOD(cls, "flip:", imps[1], "{Point=dd}@:{Point=dd}");
    ADD_METHOD(cls, "raise:", imps[2], "D@:D");

    Big big = ((Big(*)(id, SEL, Big, long, long, long, long))objc_msgSend_stret)(
        host, sel_registerName("big"), (Big){0, 0, 0, 1}, 2, 3, 4, 5);
    CHECK(big.a == 1001 && big.b == (long)host && big.c == 5 && big.d == 9);
    Point point = {1, 2};
    CHECK(SEND(Point, host, "flip:", point).x == 2);
    CHECK(SEND(long double, host, "raise:", .5L) == 1000.5L);
    for (int i = 0; i < 3; i++) CHECK(imp_removeBlock(imps[i]));

    __block Class found = Nil;
    objc_enumerateClasses(OBJC_DYNAMIC_CLASSES, "Ho", NULL, Nil, ^(Class each, BOOL *stop) {
        found = each;
        *stop = YES;
    });
    CHECK(found == cls);
    objc_release(host);
}
