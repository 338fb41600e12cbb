// A block takes nothing, the info, or the info and a prefix of the arguments, matched by layout.
#include "literal.h"
#include "trail.h"

typedef struct { double x, y; } Point;

static id object, kept_info;

static double move(METHOD, int steps, Point to) {
    note("body");
    return steps + to.x + to.y;
}

static void takes_nothing(Literal *block) { note(block->captured); }

static void takes_info(UNUSED Literal *block, aspect_info_t *info) {
    CHECK(aspect_getInstance(info) == object && SEND(id, info, "instance") == object);
    CHECK(SEND(BOOL, info, "conformsToProtocol:", objc_getProtocol("AspectInfo")));
    CHECK(aspect_setArgument(info, 2, &(int){-7}));
    note("info");
    SEND(void, SEND(id, info, "originalInvocation"), "invoke");
}

static void takes_prefix(UNUSED Literal *block, aspect_info_t *info, int steps) {
    CHECK_EQUAL(steps, -7);
    note("prefix");
    aspect_invokeOriginal(info);
}

static double takes_all(UNUSED Literal *block, id info, int steps, Point to) {
    CHECK(steps == -7 && to.x == 10 && to.y == 20);
    note("all");
    kept_info = objc_retain(info);
    return 99;
}

static aspect_token_t hook(unsigned options, id block) {
    aspect_error_t error = {0};
    aspect_token_t token =
        aspect_hookObjectWithBlock(object, SELECTOR("move:to:"), options, block, &error);
    CHECK_EQUAL(error.code, token ? 0 : AspectErrorIncompatibleBlockSignature);
    return token;
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "move:to:", move, "d@:i{Point=dd}");
    object = SEND(id, cls, "new");
    void *pool = objc_autoreleasePoolPush();

    CHECK(!hook(AFTER, BLOCK(takes_all, "v@?d", NULL)));
    CHECK(!hook(AFTER, BLOCK(takes_all, "v@?@q", NULL)));
    CHECK(!hook(AFTER, BLOCK(takes_all, "v@?@f", NULL)));
    CHECK(!hook(AFTER, BLOCK(takes_all, "v@?@i{Point=qq}", NULL)));
    CHECK(!hook(AFTER, BLOCK(takes_all, "v@?@i{Point=ddd}", NULL)));
    CHECK(!hook(AFTER, BLOCK(takes_all, "v@?@i{Point=dd}i", NULL)));
    CHECK(!hook(AFTER, BLOCK(takes_all, "v@?@{", NULL)));
    CHECK_EQUAL(literal_copies, 0);

    CHECK(aspect_hookClassWithBlock(cls, SELECTOR("move:to:"), BEFORE | ONCE,
                                    BLOCK(takes_nothing, "v8@?0", "nothing"), NULL));
    CHECK(hook(INSTEAD, BLOCK(takes_info, "v@?@\"<AspectInfo>\"", NULL)));
    CHECK(hook(INSTEAD, BLOCK(takes_prefix, "v@?^{aspect_info=}i", NULL)));
    CHECK(hook(AFTER, BLOCK(takes_all, "d@?@i{OtherName=dd}", NULL)));
    CHECK_EQUAL(literal_copies, 4);
    Point to = {10, 20};
    CHECK(SEND(double, object, "move:to:", 1, to) == 23);
    CHECK_TRAIL("nothing info prefix body all");
    CHECK_EQUAL(literal_copies, 3);

    // An info that outlives its call no longer reaches into it.
    CHECK(SEND(id, kept_info, "instance") == object);
    CHECK(!aspect_setArgument((aspect_info_t *)kept_info, 2, &(int){0}));
    SEND(void, SEND(id, kept_info, "originalInvocation"), "invoke");
    CHECK_TRAIL("body");
    objc_release(kept_info);

    objc_autoreleasePoolPop(pool);
    objc_release(object);
    CHECK_EQUAL(literal_copies, 0);
}
