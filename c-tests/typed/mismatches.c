// A send or an access whose types are not the method's raises, names both, and runs nothing.
#include "typed_check.h"

typedef struct { double x, y; } Reals;
typedef struct { long x, y; } Wholes;
typedef struct { long a, b, c, d; } Large;
typedef struct { int x; } Misdescribed;
OBJRT_STRUCT(Reals, x, y);
OBJRT_STRUCT(Wholes, x, y);
OBJRT_STRUCT(Large, a, b, c, d);
OBJRT_ENCODED(Misdescribed, "{Misdescribed=q}");

static Class cls;
static id object, proxy;
static int runs, narrow;
static Reals reals;
static Wholes wholes;
static Misdescribed misdescribed;
static aspect_info_t *current;

static long run(METHOD) { return ++runs; }
static id target(METHOD, UNUSED SEL sel) { return object; }

// A result on that stack must be taken off it.
#ifdef __x86_64__
#define ON_X87(F) F(16, "not void (v)", void, object, "extended")
#else
#define ON_X87(F)
#endif

#define SENDS(F)                                                                                       \
    F(1, "-[Strict long:] takes long (q) as argument 2, not this int (i)", long, object, "long:", 1)   \
    F(2, "returns long (q), not int (i)", int, object, "long:", 1L)                                    \
    F(3, "returns long (q), not double (d)", double, object, "long:", 1L)                              \
    F(4, "takes double (d) as argument 2, not this float (f)", void, object, "double:", 1.0f)          \
    F(5, "takes double (d) as argument 2, not this long (q)", void, object, "double:", 1L)             \
    F(6, "takes char (c)", void, object, "char:", 128)                                                 \
    F(7, "takes bool (B)", void, object, "bool:", 2)                                                   \
    F(8, "takes id (@)", void, object, "object:", "text")                                              \
    F(9, "takes id (@)", void, object, "object:", 1L)                                                  \
    F(10, "takes Class (#)", void, object, "class:", object)                                           \
    F(11, "takes SEL (:)", void, object, "selector:", "name")                                          \
    F(12, "^q) as argument 2, not this int * (^i)", void, object, "out:", &narrow)                    \
    F(13, "{Wholes=qq}", void, object, "reals:", wholes)                                               \
    F(14, "{Wholes=qq}", void, object, "realsAt:", &wholes)                                            \
    F(15, "not void (v)", void, object, "large")                                                       \
    ON_X87(F)                                                                                          \
    F(17, "returns void (v), not id (@)", id, object, "double:", 1.0)                                  \
    F(18, "returns long (q), not struct Large", Large, object, "long:", 1L)                            \
    F(19, "long: takes 1 arguments, but is given 0", long, object, sel_registerName("long:"))          \
    F(20, "-[Forwarder long:] takes long", long, proxy, "long:", 1.0)                                  \
    F(21, "does not describe a type of 4 bytes", void, object, "long:", misdescribed)                  \
    F(22, "unrecognized selector", void, object, "missing")

#define ACCESSES(F)                                                                        \
    F(31, "argument 2 of long: is long (q), not int (i)", ASPECT_ARGUMENT(current, 2, int)) \
    F(32, "is long (q), not id (@)", ASPECT_SET_ARGUMENT(current, 2, id, object))          \
    F(33, "the result of long: is long (q), not double", ASPECT_RESULT(current, double))   \
    F(34, "not struct Reals", ASPECT_SET_RESULT(current, Reals, reals))                    \
    F(35, "index 3 is past the last", ASPECT_ARGUMENT(current, 3, long))                   \
    F(36, "negative", ASPECT_ARGUMENT(current, -1, long))                                  \
    F(37, "is NULL", ASPECT_RESULT(NULL, long))

#define OTHERS(F)                                                                     \
    F(41, "is a float", OBJRT_SEND_VARIADIC(long, object, "long:", 1L, 1.0f))         \
    F(42, "has a Forwarder as self", OBJRT_SEND_SUPER(id, cls, proxy, "self"))        \
    F(43, "the selector is NULL", OBJRT_SEND(id, object, (SEL)NULL))

#define DEFINE(n, part, attempt) static void attempt_##n(UNUSED void *context) { (void)attempt; }
#define DEFINE_SEND(n, part, ...) DEFINE(n, part, OBJRT_SEND(__VA_ARGS__))
#define TRY(n, part, ...) CHECK_RAISES(attempt_##n, part);
SENDS(DEFINE_SEND)
ACCESSES(DEFINE)
OTHERS(DEFINE)

static void misuse(aspect_info_t *info, UNUSED void *context) {
    current = info;
    ACCESSES(TRY)
    CHECK_EQUAL(ASPECT_ARGUMENT(info, 2, unsigned long long), 5);
}

int main(void) {
    static const char *const METHODS[][2] = {
        {"long:", "q24@0:8q16"}, {"double:", "v@:d"},       {"char:", "v@:c"},
        {"bool:", "v@:B"},       {"object:", "v@:@"},       {"class:", "v@:#"},
        {"selector:", "v@::"},   {"out:", "Vv@:o^q"},       {"reals:", "v@:{Other=dd}"},
        {"large", "{L=qqqq}@:"}, {"realsAt:", "v@:^{R=dd}"}, {"extended", "D@:"}};
    void *pool = objc_autoreleasePoolPush();
    cls = make_class("NSObject", "Strict");
    for (size_t i = 0; i < sizeof METHODS / sizeof *METHODS; i++) ADD_METHOD(cls, METHODS[i][0], (uintptr_t)run, METHODS[i][1]);
    Class forwarder = make_class("NSObject", "Forwarder");
    CHECK(OBJRT_ADD_METHOD(forwarder, "forwardingTargetForSelector:", target, id, SEL));
    object = OBJRT_SEND(id, cls, "new"), proxy = OBJRT_SEND(id, forwarder, "new");

    SENDS(TRY)
    OTHERS(TRY)
    CHECK_EQUAL(runs, 0);
    CHECK(!OBJRT_ADD_METHOD(Nil, "run", run, long) && !OBJRT_ADD_METHOD(cls, sel_registerName("run:"), run, long));
    CHECK_ERROR("run: takes 1 arguments");
    CHECK(!OBJRT_ADD_METHOD(cls, "description", run, long) && !OBJRT_ADD_CLASS_METHOD(cls, "new", run, long));
    CHECK_ERROR("+[NSObject new] is \"@16@0:8\", and cannot be overridden with \"q@:\"");
    CHECK(OBJRT_ADD_METHOD(cls, "hash", run, long));

    long wide;
    OBJRT_SEND(void, object, "char:", -128);
    OBJRT_SEND(void, object, "class:", (id)cls);
    OBJRT_SEND(void, object, "out:", &wide);
    OBJRT_SEND(void, object, "reals:", reals);
    OBJRT_SEND(void, object, "realsAt:", &reals);
    CHECK(aspect_hookClass(cls, sel_registerName("long:"), AspectPositionBefore, misuse, NULL, NULL, NULL));
    CHECK_EQUAL(OBJRT_SEND(long, proxy, "long:", 5L), 6);
    CHECK(current);
    objc_release(object), objc_release(proxy);
    objc_autoreleasePoolPop(pool);
}
