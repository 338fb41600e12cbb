// The family of a forwarded selector says who owns its result. A handler never supplies a reference.
#include "check.h"
#include <objc/invocation.h>

static int deaths;
static id answer;

static void dealloc(METHOD) {
    deaths++;
    object_dispose(self);
}

static id signature(METHOD, UNUSED SEL selector) { return objrt_signatureWithTypes("@@:"); }

static void forward(METHOD, id invocation) { CHECK(objrt_invocationSetReturnValue(invocation, &answer)); }

static long owners(id object) { return SEND(long, object, "retainCount"); }

int main(void) {
    Class cls = make_class("NSObject", "Agent");
    ADD_METHOD(cls, "dealloc", dealloc, "v@:");
    ADD_METHOD(cls, "methodSignatureForSelector:", signature, "@@::");
    ADD_METHOD(cls, "forwardInvocation:", forward, "v@:@");
    id agent = SEND(id, cls, "new");
    answer = SEND(id, cls, "new");

    void *pool = objc_autoreleasePoolPush();
    CHECK(SEND(id, agent, "newsletter") == answer && owners(answer) == 2);
    objc_autoreleasePoolPop(pool);
    CHECK_EQUAL(owners(answer), 1);

    CHECK(SEND(id, agent, "copyItem") == answer && owners(answer) == 2);
    objc_release(answer);
    CHECK(SEND(id, answer, "initWithItem:", answer) == answer && owners(answer) == 1);
    CHECK(SEND(id, agent, "initWithItem:", answer) == answer && owners(answer) == 2 && deaths == 1);
    objc_release(answer);
    objc_release(answer);
    CHECK_EQUAL(deaths, 2);
}
