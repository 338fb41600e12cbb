// After retainArguments an invocation owns its objects, and copies of its blocks and C strings.
#include "hooks/literal.h"
#include "hooks/trail.h"

static id recorded;

static size_t count(id object) { return SEND(size_t, object, "retainCount"); }
static void note_captured(Literal *block) { note(block->captured); }

static id body(METHOD, id object, Literal *block, const char *text) {
    ((void (*)(Literal *))block->invoke)(block);
    note(text);
    return object;
}

static void record(METHOD, id invocation) {
    CHECK(!SEND(BOOL, invocation, "argumentsRetained"));
    SEND(void, invocation, "retainArguments");
    SEND(void, invocation, "retainArguments");
    recorded = objc_retain(invocation);
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "object:block:text:", _objc_msgForward, "@@:@@?r*");
    ADD_METHOD(cls, "forwardInvocation:", record, "v@:@");
    id target = SEND(id, cls, "new"), first = SEND(id, cls, "new"), second = SEND(id, cls, "new");
    char buffer[] = "text", *text = buffer;
    id block = BLOCK(note_captured, "v@?", "block");

    void *pool = objc_autoreleasePoolPush();
    SEND(id, target, "object:block:text:", first, block, text);
    objc_autoreleasePoolPop(pool);
    CHECK(objrt_invocationArgumentsRetained(recorded));
    CHECK(count(target) == 2 && count(first) == 2 && literal_copies == 1);
    memset(block, 0, sizeof(Literal));
    strcpy(buffer, "next");

    CHECK(objrt_invocationInvokeUsingIMP(recorded, (IMP)body));
    CHECK_TRAIL("block text");
    CHECK_EQUAL(count(first), 3);

    // What is set later is owned too, and what it replaces is let go.
    CHECK(objrt_invocationSetArgument(recorded, 2, &second));
    CHECK(objrt_invocationSetArgument(recorded, 4, &text));
    CHECK(objrt_invocationGetArgument(recorded, 4, &text) && text != buffer);
    CHECK(objrt_invocationSetArgument(recorded, 4, &text));
    CHECK(objrt_invocationInvokeUsingIMP(recorded, (IMP)body));
    CHECK_TRAIL("block next");
    CHECK(count(first) == 1 && count(second) == 3);
    CHECK(objrt_invocationSetArgument(recorded, 4, &(char *){NULL}));

    objc_release(recorded);
    CHECK(count(target) == 1 && count(second) == 1 && literal_copies == 0);
    objc_release(target);
    objc_release(first);
    objc_release(second);
}
