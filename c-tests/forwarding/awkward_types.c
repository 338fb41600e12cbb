// The types that libffi and other runtimes get wrong, each forwarded and then invoked.
#include "hooks/trail.h"
#include <objc/encoding.h>
#include <complex.h>

typedef struct { unsigned a : 3, b : 5, c : 7; } Bits;
typedef struct { double x, y; } Doubles;
typedef struct { long x, y; } Longs;
typedef struct { long x[4]; } Big;
typedef union { float three[3], one; } Floats;
typedef union { double real; long whole; } Either;
typedef struct { long whole; double real; } Mixed;
typedef struct { long double wide; } Wide;

static Class cls;
static id object;
static IMP method;
static int forwarded;

// The second call shows that the first left the arguments alone.
static void forward(METHOD, id invocation) {
    forwarded++;
    for (int i = 0; i < 2; i++) CHECK(objrt_invocationInvokeUsingIMP(invocation, method));
}

static SEL prepare(IMP function, const char *types) {
    SEL sel = SELECTOR(types);
    IMP stub = objrt_returnsInMemory(types) ? _objc_msgForward_stret : _objc_msgForward;
    CHECK(class_addMethod(cls, sel, stub, types));
    method = function;
    return sel;
}

#define DEFINE_ECHO(name, Type) \
    static Type name(METHOD, Type value) { return value; }

#define ECHO(function, Type, encoding, ...)                                          \
    ({                                                                               \
        SEL sel_ = prepare((IMP)function, encoding "@:" encoding);                   \
        IMP imp_ = class_getMethodImplementation(cls, sel_);                         \
        ((Type(*)(id, SEL, Type))imp_)(object, sel_, (Type){__VA_ARGS__});           \
    })

DEFINE_ECHO(bits, Bits)
DEFINE_ECHO(doubles, Doubles)
DEFINE_ECHO(longs, Longs)
DEFINE_ECHO(floats, Floats)
DEFINE_ECHO(either, Either)
DEFINE_ECHO(wide, Wide)
DEFINE_ECHO(complex_float, float complex)
DEFINE_ECHO(complex_wide, long double complex)
DEFINE_ECHO(huge, __int128)

static Big scribble(METHOD, Big big) {
    Big volatile *own = &big;
    own->x[3]++;
    return *own;
}

static double crowded(METHOD, long a, long b, long c, double real, Mixed mixed) {
    CHECK(a == 1 && b == 2 && c == 3 && mixed.whole == 5 && mixed.real == 6.5);
    return real;
}

static int third(METHOD, int values[3]) { return values[2]; }

int main(void) {
    cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "forwardInvocation:", forward, "v@:@");
    object = SEND(id, cls, "new");

    Bits gnu = ECHO(bits, Bits, "{F=b0I3b3I5b8I7}", 5, 17, 99);
    Bits next = ECHO(bits, Bits, "{F=b3b5b7}", 5, 17, 99);
    CHECK(gnu.a == 5 && gnu.b == 17 && gnu.c == 99 && next.a == 5 && next.b == 17 && next.c == 99);
    CHECK(ECHO(doubles, Doubles, "{D=dd}", 1.5, 2.5).y == 2.5);
    CHECK(ECHO(longs, Longs, "{L=qq}", 1, 2).y == 2);
    CHECK(ECHO(scribble, Big, "{B=[4q]}", {1, 2, 3, 4}).x[3] == 5);
    CHECK(ECHO(floats, Floats, "(F=[3f]f)", {1, 2, 3}).three[2] == 3);
    CHECK(ECHO(either, Either, "(E=dq)", .whole = -2).whole == -2);
    CHECK(ECHO(wide, Wide, "{W=D}", 1.25L).wide == 1.25L);
    CHECK(ECHO(complex_float, float complex, "jf", 1 + 2 * I) == 1 + 2 * I);
    CHECK(ECHO(complex_wide, long double complex, "jD", 3 + 4 * I) == 3 + 4 * I);
    CHECK(ECHO(huge, __int128, "t", (__int128)7 << 100) >> 100 == 7);

    double (*send)(id, SEL, long, long, long, double, Mixed) = (void *)objc_msgSend;
    SEL sel = prepare((IMP)crowded, "d@:qqqd{M=qd}");
    CHECK(send(object, sel, 1, 2, 3, 4.5, (Mixed){5, 6.5}) == 4.5);
    int values[] = {1, 2, 3};
    CHECK_EQUAL(SEND(int, object, sel_getName(prepare((IMP)third, "i@:[3i]")), &values[0]), 3);
    CHECK_EQUAL(forwarded, 13);
    objc_release(object);
}
