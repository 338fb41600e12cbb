// Arguments and results are decoded from their encodings.
#include "check.h"
#include <complex.h>
#include <limits.h>
#include <stdbool.h>

typedef struct { char tag; double x; struct { short a[3]; float f; } inner; const char *s; } Big;
typedef union { int i; char c[4]; } Either;
typedef struct { unsigned low : 4, high : 28; } Bits;

static void nothing(METHOD) {}
static Big same(METHOD, Big big) { return big; }
static long double half(METHOD, long double x) { return x / 2; }

#define SHOW(types, ...) \
    ADD_CLASS_METHOD(cls, types, nothing, "v@:" types); \
    SEND(void, cls, types, __VA_ARGS__)

int main(void) {
    Class cls = make_class("NSObject", "V");
    SHOW("cSiq", (signed char)-1, (unsigned short)65535, INT_MIN, LLONG_MIN);
    //> +[V cSiq](V, -1, 65535, -2147483648, -9223372036854775808)
    SHOW("QBfd", ULLONG_MAX, (bool)true, 0.1f, -2.0);
    //> +[V QBfd](V, 18446744073709551615, true, 0.1, -2.0)
    SHOW("@@#:", (id)nil, class_createInstance(cls, 0), cls, sel_registerName("no:method:"));
    //> +[V @@#:](V, nil, <V 0x>, V, @selector(no:method:))
    SHOW("r**^v[900i]", &*"text", (char *)NULL, (void *)0x10, (int *)0x20);
    //> +[V r**^v[900i]](V, "text", NULL, 0x10, 0x20)
    SHOW("jd(?=i[4c]){?=b4b28}", CMPLX(1, -2), ((Either){.i = 0x102}), ((Bits){1, 2}));
    //> +[V jd(?=i[4c]){?=b4b28}](V, 1.0 + -2.0i, <bytes 02 01 00 00>, <bytes 21 00 00 00>)
    ADD_CLASS_METHOD(cls, "opaque:::", nothing, "v@:i{Opaque}i");
    SEND(void, cls, "opaque:::", 1, 2L, 3);
    //> +[V opaque:::](V, 1, ?, ?)
    ADD_CLASS_METHOD(cls, "short::", nothing, "{Opaque}@:i");
    SEND(long, cls, "short::", 1, 2);
    //> +[V short::](V, 1, ?) = ?

    ADD_CLASS_METHOD(cls, "half:", half, "D@:D");
    CHECK(SEND(long double, cls, "half:", -3.0L) == -1.5L);
    //> +[V half:](V, -3.0) = -1.5
#define BIG "{Big=\"tag\"c\"x\"d\"inner\"{?=[3s]f}\"s\"*}"
    ADD_CLASS_METHOD(cls, "same:", same, BIG "@:" BIG);
    Big (*send)(Class, SEL, Big) = (Big(*)(Class, SEL, Big))objc_msgSend_stret;
    CHECK(send(cls, sel_registerName("same:"), (Big){1, 2, {{3, 4, 5}, 6}, "7"}).x == 2);
    //> +[V same:](V, {1, 2.0, {[3, 4, 5], 6.0}, "7"}) = {1, 2.0, {[3, 4, 5], 6.0}, "7"}
}
