// An encoding's size and alignment are the C compiler's.
#include "check.h"
#include <objc/encoding.h>

#define LAYOUT(encoding, ...)                                              \
    do {                                                                   \
        typedef __typeof__(__VA_ARGS__) type;                              \
        size_t size, align;                                                \
        CHECK_TEXT(NSGetSizeAndAlignment(encoding "@:", &size, &align), "@:"); \
        CHECK_EQUAL(size, sizeof(type));                                   \
        CHECK_EQUAL(align, _Alignof(type));                                \
    } while (0)

int main(void) {
    LAYOUT("c", char);
    LAYOUT("S", unsigned short);
    LAYOUT("l", int32_t);
    LAYOUT("q", long);
    LAYOUT("t", __int128);
    LAYOUT("B", bool);
    LAYOUT("D", long double);
    LAYOUT("jf", float _Complex);
    LAYOUT("Ai", _Atomic int);
    LAYOUT("r^{Opaque}", void *);
    LAYOUT("@\"NSString<NSCopying>\"", id);
    LAYOUT("@?<v@?i>", id);
    LAYOUT("![16,16f]", float __attribute__((vector_size(16))));
    LAYOUT("{s=[5i]}", struct { int a[5]; });
    LAYOUT("{s=cdc}", struct { char a; double b; char c; });
    LAYOUT("{s=\"a\"@\"b\"s}", struct { id a; short b; });
    LAYOUT("[3{s=sc}]", struct { short a; char b; }[3]);
    LAYOUT("(u=[3f]s)", union { float a[3]; short b; });
    LAYOUT("{F=b0I3b3I5b8I7}", struct { unsigned a : 3, b : 5, c : 7; });
    LAYOUT("{F=b3b5b7}", struct { unsigned a : 3, b : 5, c : 7; });
    LAYOUT("{F=b30b3}", struct { unsigned a : 30, b : 3; });
    LAYOUT("{F=b40}", struct { unsigned long a : 40; });

    CHECK_TEXT(objrt_nextType("{P=dd}16@0:8"), "@0:8");
    CHECK_TEXT(objrt_nextType(":8"), "");
}
