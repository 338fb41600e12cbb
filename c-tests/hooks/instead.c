// An instead hook runs the original never, once or many times, and can veto the hooks inside it.
#include "trail.h"

typedef struct { long a, b, c, d; } Big;
typedef struct { double x, y; } Pair;

static long add_one(METHOD, long value) {
    note("body");
    return value + 1;
}

static Big scribble(METHOD, Big big) {
    Big volatile *own = &big;
    own->a += 100;
    return *own;
}

static Pair pair(METHOD, double x, double y) { return (Pair){x, y}; }
static long double wide(METHOD) { return 1.5L; }

static void repeat(aspect_info_t *info, void *times) {
    for (int i = 0; i < *(int *)times; i++) {
        long result;
        aspect_invokeOriginal(info);
        aspect_getReturnValue(info, &result);
        aspect_setArgument(info, 2, &result);
    }
}

static void reread(aspect_info_t *info, UNUSED void *context) {
    for (int i = 0; i < 2; i++) {
        Big big;
        aspect_invokeOriginal(info);
        CHECK(aspect_getArgument(info, 2, &big));
        CHECK(big.a == 1 && big.d == 4);
    }
}

static Big send_big(id object) {
    return ((Big(*)(id, SEL, Big))objc_msgSend_stret)(object, SELECTOR("big:"), (Big){1, 2, 3, 4});
}

static long double send_wide(id object) {
    return ((long double (*)(id, SEL))objc_msgSend_fpret)(object, SELECTOR("wide"));
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "m:", add_one, "q@:q");
    ADD_METHOD(cls, "big:", scribble, "{Big=qqqq}@:{Big=qqqq}");
    ADD_METHOD(cls, "x:y:", pair, "{Pair=dd}@:dd");
    ADD_METHOD(cls, "wide", wide, "D@:");
    id object = SEND(id, cls, "new");

    int times = 1;
    hook_class(cls, "m:", INSTEAD, repeat, &times);
    hook_object(object, "m:", INSTEAD, note_label, "inner");
    hook_class(cls, "m:", AFTER, note_label, "after");
    CHECK_EQUAL(SEND(long, object, "m:", 10L), 11);
    CHECK_TRAIL("inner body after");
    times = 3;
    CHECK_EQUAL(SEND(long, object, "m:", 10L), 13);
    CHECK_TRAIL("inner body inner body inner body after");
    times = 0;
    CHECK_EQUAL(SEND(long, object, "m:", 10L), 0);
    CHECK_TRAIL("after");

    hook_class(cls, "big:", INSTEAD, reread, NULL);
    CHECK_EQUAL(send_big(object).a, 101);
    hook_class(cls, "wide", INSTEAD, note_label, "wide");
    for (int i = 0; i < 20; i++) CHECK(send_wide(object) == 1.5L);

    // With no result set, the caller gets zeros, wherever they travel.
    hook_object(object, "big:", INSTEAD, do_nothing, NULL);
    hook_object(object, "x:y:", INSTEAD, do_nothing, NULL);
    hook_object(object, "wide", INSTEAD, do_nothing, NULL);
    Big big = send_big(object);
    CHECK(!big.a && !big.b && !big.c && !big.d);
    Pair zeros = SEND(Pair, object, "x:y:", 1.0, 2.0);
    CHECK(zeros.x == 0 && zeros.y == 0);
    for (int i = 0; i < 20; i++) CHECK(send_wide(object) == 0);
    objc_release(object);
}
