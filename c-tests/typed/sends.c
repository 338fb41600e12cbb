// Every kind of type goes through a typed send, and comes back as compiled code would have it.
#include "typed_check.h"

typedef struct { double x, y; } Pair;
typedef struct Shape { Pair corners[2]; short grid[2][3]; const char *name; struct Shape *next; } Shape;
typedef struct { long double value; } Stacked;
typedef union { long double real; long whole; } InMemory;
typedef struct { float f; char c; } Small;
typedef struct { unsigned low : 3, high : 20; int middle : 8; } Bits;
enum Color { Red, Green };

OBJRT_STRUCT(Pair, x, y);
OBJRT_STRUCT(struct Shape, corners, grid, name, next);
OBJRT_STRUCT(Stacked, value);
OBJRT_UNION(InMemory, real, whole);
OBJRT_STRUCT(Small, f, c);
OBJRT_ENCODED(Bits, "{Bits=b3b20b8}");

typedef int (*Function)(int);
__extension__ typedef long double _Complex Complex;

static int negate(int x) { return -x; }

static Class cls;
static id object;
static int evaluations;

#define ECHOES(F)                                                                                  \
    F(truth, bool, true, ) F(letter, char, 'x', ) F(tiny, signed char, -3, )                       \
    F(half, unsigned short, 65535, ) F(word, int, -7, ) F(wide, long, -(1L << 40), )               \
    F(wider, unsigned long long, ~0ULL, ) F(widest, __int128_t, (__int128_t)5 << 100, )            \
    F(single, float, 1.5f, ) F(real, double, 2.5, ) F(extended, long double, 3.5L, )               \
    F(two, Complex, 4.5L, ) F(color, enum Color, Green, ) F(function, Function, negate, )             \
    F(thing, id, object, ) F(kind, Class, cls, ) F(name, SEL, sel_registerName("a"), )             \
    F(text, const char *, "text", ) F(count, int *, &evaluations, ) F(pair, Pair, a_pair, .y)      \
    F(shape, Shape, a_shape, .grid[1][2]) F(stacked, Stacked, a_stacked, .value)                   \
    F(either, InMemory, an_either, .real) F(small, Small, a_small, .c) F(bits, Bits, some_bits, .high)

static Pair a_pair = {1, 2};
static Shape a_shape = {{{1, 2}, {3, 4}}, {{1, 2, 3}, {4, 5, 6}}, "square", NULL};
static Stacked a_stacked = {6.5L};
static InMemory an_either = {7.5L};
static Small a_small = {1, 'c'};
static Bits some_bits = {5, 70000, -2};

#define DEFINE(name, type, value, part) \
    static type echo_##name(METHOD, type given) { return given; }
ECHOES(DEFINE)

#define TRY(name, type, value, part)                                        \
    {                                                                       \
        type given = value;                                                 \
        CHECK(OBJRT_ADD_METHOD(cls, #name ":", echo_##name, type, type));   \
        CHECK(OBJRT_SEND(type, object, #name ":", given) part == given part); \
        CHECK(OBJRT_SEND(type, nil, #name ":", given) part == 0);           \
    }

static const char *types_of(const char *name) {
    return method_getTypeEncoding(class_getInstanceMethod(cls, sel_registerName(name)));
}

static void every_type(void) {
    ECHOES(TRY)
    CHECK_TEXT(types_of("wide:"), "q@:q");
    CHECK_TEXT(types_of("text:"), "r*@:r*");
#ifndef __OBJC__
    CHECK_TEXT(types_of("either:"), "(InMemory=Dq)@:(InMemory=Dq)");
    CHECK(strstr(types_of("shape:"), "{Shape=[2{Pair=dd}][6s]r*^?}@:"));
#endif
}

static signed char four(METHOD) { return 4; }

typedef struct { const long fixed; } Constant;
typedef int Two[2];
OBJRT_STRUCT(Constant, fixed);

static int second(METHOD, Two numbers) { return numbers[1]; }

static void ordinary_arguments(void) {
    int numbers[2] = {0, 0};
    const long constant = 3;
    CHECK_TEXT(OBJRT_SEND(const char *, object, "text:", "literal"), "literal");
    CHECK(OBJRT_SEND(int *, object, "count:", numbers) == numbers);
    CHECK(OBJRT_ADD_METHOD(cls, "second:", second, int, Two) && !OBJRT_SEND(int, object, "second:", numbers));
    CHECK(OBJRT_SEND(Constant, nil, "constant").fixed == 0);
    CHECK(OBJRT_SEND(Function, object, "function:", negate)(2) == -2);
    CHECK(!OBJRT_SEND(id, object, "thing:", nil) && !OBJRT_SEND(int *, object, "count:", NULL));
    CHECK(OBJRT_SEND(id, object, "thing:", cls) == (id)cls);
    CHECK(OBJRT_SEND(long long, object, "wide:", constant) == 3);
    CHECK(OBJRT_SEND(bool, object, "truth:", 2 > 1) && OBJRT_SEND(BOOL, object, "truth:", YES));
    CHECK(OBJRT_SEND(char, object, "letter:", 'a') == 'a');
    CHECK(OBJRT_SEND(int, object, "word:", some_bits.low) == 5);
    CHECK(OBJRT_SEND(int, object, "word:", some_bits.high) == 70000);
    CHECK(OBJRT_SEND(int, object, "word:", some_bits.middle) == -2);
    CHECK(OBJRT_SEND(enum Color, object, "color:", Green) == Green);
    OBJRT_SEND(void, object, "word:", 1);
    OBJRT_SEND(int, object, "word:", 1);
    CHECK(OBJRT_ADD_METHOD(cls, "four", four, signed char) && !OBJRT_ADD_METHOD(cls, "four", four, signed char));
    CHECK_EQUAL(OBJRT_SEND(bool, object, "four"), 1);
}

static id counted(void) { return evaluations++, object; }

static void evaluation(void) {
    CHECK(OBJRT_SEND(int, counted(), "word:", OBJRT_SEND(int, OBJRT_SEND(id, counted(), "self"), "word:", evaluations * 0 + 9)) == 9);
    CHECK(OBJRT_SEND(Pair, nil, "pair:", (evaluations++, a_pair)).x == 0);
    CHECK_EQUAL(evaluations, 3);
    // One place in the source may send many selectors.
    const char *names[] = {"self", "class"};
    for (int i = 0; i < 2; i++) {
        CHECK(OBJRT_SEND(id, object, names[i]) == (i ? (id)cls : object));
        CHECK(OBJRT_SEND(id, object, sel_registerName(names[i])) == (i ? (id)cls : object));
    }
}

static double sum(METHOD, int count, ...) {
    va_list rest;
    va_start(rest, count);
    double total = 0;
    while (count--) total += va_arg(rest, double);
    va_end(rest);
    return total;
}

static Class subclass;
static long one(UNUSED Class self, UNUSED SEL _cmd) { return 1; }
static long one_more(Class self, SEL _cmd) { return OBJRT_SEND_SUPER(long, subclass, self, _cmd) + 1; }

static Shape renamed(METHOD, Shape shape) {
    shape.name = "renamed";
    return OBJRT_SEND_SUPER(Shape, subclass, self, "shape:", shape);
}

static void other_forms(void) {
    ADD_METHOD(cls, "sum:", (uintptr_t)sum, "d@:i");
    CHECK(OBJRT_SEND_VARIADIC(double, object, "sum:", 3, 1.0, 2.0, 4.0) == 7);

    subclass = make_class("Echo", "Louder");
    CHECK(OBJRT_ADD_CLASS_METHOD(cls, "level", one, long));
    CHECK(OBJRT_ADD_CLASS_METHOD(subclass, "level", one_more, long));
    CHECK(OBJRT_ADD_METHOD(subclass, "shape:", renamed, Shape, Shape));
    id louder = OBJRT_SEND(id, make_class("Louder", "Loudest"), "new");
    CHECK_EQUAL(OBJRT_SEND(long, object_getClass(louder), "level"), 2);
    CHECK_TEXT(OBJRT_SEND(Shape, louder, "shape:", a_shape).name, "renamed");
    objc_release(louder);
}

static void stretch(aspect_info_t *info, UNUSED void *context) {
    Shape shape = ASPECT_ARGUMENT(info, 2, Shape);
    CHECK(ASPECT_ARGUMENT(info, 0, id) == object && ASPECT_RESULT(info, Shape).corners[1].y == 0);
    shape.corners[1].y *= 10;
    ASPECT_SET_ARGUMENT(info, 2, Shape, shape);
}

static void add_one(aspect_info_t *info, UNUSED void *context) {
    ASPECT_SET_RESULT(info, long, ASPECT_RESULT(info, long) + 1);
}

static void handlers(void) {
    CHECK(aspect_hookClass(cls, sel_registerName("shape:"), AspectPositionBefore, stretch, NULL, NULL, NULL));
    CHECK(aspect_hookClass(cls, sel_registerName("wide:"), AspectPositionAfter, add_one, NULL, NULL, NULL));
    CHECK(OBJRT_SEND(Shape, object, "shape:", a_shape).corners[1].y == 40);
    CHECK_EQUAL(OBJRT_SEND(long, object, "wide:", 1L), 2);
}

#ifdef __BLOCKS__
typedef int (^Block)(int);
static int call_block(METHOD, Block block) { return block(1); }

static void blocks(void) {
    CHECK(OBJRT_ADD_METHOD(cls, "call:", call_block, int, Block));
    CHECK_TEXT(types_of("call:"), "i@:@?");
    CHECK_EQUAL(OBJRT_SEND(int, object, "call:", ^(int x) { return x + 1; }), 2);
}
#else
static void blocks(void) {}
#endif

#if __has_feature(objc_arc)
static id shared(METHOD) { return object; }
#endif

static void ownership(void) {
#if __has_feature(objc_arc)
    CHECK(!OBJRT_ADD_METHOD(cls, "newThing", shared, id));
    CHECK_ERROR("must return a reference");
    // A class method is no initializer, whatever its name.
    CHECK(OBJRT_ADD_CLASS_METHOD(cls, "initShared", shared, id));
    __weak id kept = object;
    for (int i = 0; i < 9; i++) @autoreleasepool { OBJRT_SEND(id, cls, "initShared"); }
    CHECK(kept);

    __weak id watched;
    @autoreleasepool {
        id made = OBJRT_SEND(id, OBJRT_SEND(id, cls, "alloc"), "init");
        watched = made;
        CHECK(watched == made);
    }
    CHECK(!watched);
#endif
}

int main(void) {
    void (*const parts[])(void) = {every_type, ordinary_arguments, evaluation, other_forms, handlers, blocks, ownership};
    cls = make_class("NSObject", "Echo");
    object = OBJRT_SEND(id, cls, "new");
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) parts[i]();
    objc_release(object);
}
