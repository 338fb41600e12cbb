// A send to nil gives zeros, whatever the result registers held; so does a NULL selector or method.
#include "check.h"
#include <complex.h>

typedef struct { long a, b; } Longs;
typedef struct { double a, b; } Doubles;
typedef struct { long a; double b; } Mixed;
typedef struct { float a, b, c, d; } Floats;
typedef struct { long a, b, c, d; } Big;

// The arguments fill the registers that results come back in. Being variadic sets rax too.
#define DIRTY(type, send, first, second) \
    ((type(*)(void *, void *, ...))send)(first, second, -1L, -1L, 1.1, 2.2, 3.3, 4.4)

static void gives_zeros(IMP send, void *first, void *second) {
    CHECK(DIRTY(long, send, first, second) == 0);
    CHECK(DIRTY(float, send, first, second) == 0);
    CHECK(DIRTY(double, send, first, second) == 0);
    Longs longs = DIRTY(Longs, send, first, second);
    Doubles doubles = DIRTY(Doubles, send, first, second);
    Mixed mixed = DIRTY(Mixed, send, first, second);
    Floats floats = DIRTY(Floats, send, first, second);
    CHECK(!longs.a && !longs.b && !doubles.a && !doubles.b && !mixed.a && !mixed.b);
    CHECK(!floats.a && !floats.b && !floats.c && !floats.d);
}

int main(void) {
    Class cls = objc_getClass("NSObject");
    id object = class_createInstance(cls, 0);
    SEL sel = sel_registerName("hash");
    struct { IMP send, send_stret; void *first, *second; } cases[] = {
        {objc_msgSend, objc_msgSend_stret, nil, sel},
        {objc_msgSend, objc_msgSend_stret, nil, NULL},
        {objc_msgSend, objc_msgSend_stret, object, NULL},
        {objc_msgSendSuper, objc_msgSendSuper_stret, NULL, sel},
        {objc_msgSendSuper, objc_msgSendSuper_stret, &(struct objc_super){nil, cls}, sel},
        {objc_msgSendSuper, objc_msgSendSuper_stret, &(struct objc_super){object, Nil}, sel},
        {objc_msgSendSuper, objc_msgSendSuper_stret, &(struct objc_super){object, cls}, NULL},
        {method_invoke, method_invoke_stret, nil, NULL},
        {method_invoke, method_invoke_stret, object, NULL},
        {_objc_msgForward, _objc_msgForward_stret, nil, sel},
        {_objc_msgForward, _objc_msgForward_stret, object, NULL},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        fprintf(stderr, "case %zu\n", i);
        gives_zeros(cases[i].send, cases[i].first, cases[i].second);
        DIRTY(Big, cases[i].send_stret, cases[i].first, cases[i].second);
    }

    // More rounds than the x87 stack has registers, so that an unbalanced one would overflow.
    for (int i = 0; i < 20; i++) {
        CHECK(DIRTY(long double, objc_msgSend_fpret, nil, sel) == 0);
        CHECK(DIRTY(long double, objc_msgSend_fpret, object, NULL) == 0);
        CHECK(DIRTY(long double complex, objc_msgSend_fp2ret, nil, sel) == 0);
    }
    objc_release(object);
}
