// What a retained invocation has copied stays valid while its hooked call goes on.
#include "literal.h"
#include "trail.h"

static const char *echo(METHOD, const char *text, UNUSED id block) { return text; }
static void nothing(void) {}

static void read_then_invoke(aspect_info_t *info, UNUSED void *context) {
    id invocation = aspect_getInvocation(info);
    const char *text;
    Literal *block;
    objrt_invocationRetainArguments(invocation);
    CHECK(objrt_invocationGetArgument(invocation, 2, &text));
    CHECK(objrt_invocationGetArgument(invocation, 3, &block));
    aspect_invokeOriginal(info);
    CHECK_TEXT(text, "first");
    CHECK(block->invoke == (IMP)nothing);

    CHECK(objrt_invocationSetArgument(invocation, 2, &(const char *){"returned"}));
    aspect_invokeOriginal(info);
    CHECK(objrt_invocationSetArgument(invocation, 2, &(const char *){"too late"}));
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "echo:block:", echo, "*@:*@?");
    hook_class(cls, "echo:block:", INSTEAD, read_then_invoke, NULL);
    id object = SEND(id, cls, "new"), block = BLOCK(nothing, "v@?", NULL);
    const char *text = "first";

    void *pool = objc_autoreleasePoolPush();
    CHECK_TEXT(SEND(const char *, object, "echo:block:", text, block), "returned");
    objc_autoreleasePoolPop(pool);
    CHECK_EQUAL(literal_copies, 0);
    objc_release(object);
}
