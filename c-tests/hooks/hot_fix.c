// A method that a hot-fix tool has turned into a forwarded one can still be hooked.
#include "trail.h"

static id helper;

NOTING_METHOD(bar)
NOTING_METHOD(helped)

static void forward_invocation(METHOD, id invocation) {
    long value;
    note(sel_getName(objrt_invocationGetSelector(invocation)));
    CHECK(objrt_invocationGetArgument(invocation, 2, &value));
    CHECK(objrt_invocationSetReturnValue(invocation, &(long){value * 2}));
}

static void pass_on(METHOD) { ((void (*)(id, SEL))objc_msgSend)(helper, _cmd); }

int main(void) {
    Class base = make_class("NSObject", "Base"), derived = make_class("Base", "Derived");
    ADD_METHOD(base, "foo:", _objc_msgForward, "q@:q");
    ADD_METHOD(base, "bar", bar, "v@:");
    ADD_METHOD(base, "forwardInvocation:", forward_invocation, "v@:@");
    id object = SEND(id, derived, "new");

    hook_class(derived, "bar", BEFORE, note_label, "hook");
    CHECK_EQUAL(SEND(long, object, "foo:", 21L), 42);
    CHECK_TRAIL("foo:");
    hook_class(derived, "foo:", BEFORE, note_label, "before");
    hook_object(object, "foo:", INSTEAD, note_label, "instead");
    hook_object(object, "foo:", AFTER, note_label, "after");
    CHECK_EQUAL(SEND(long, object, "foo:", 21L), 42);
    CHECK_TRAIL("before instead foo: after");
    CHECK_SEND(object, "bar", "hook bar");

    // The method gets its real selector, and so can pass it on.
    helper = SEND(id, make_class("NSObject", "Helper"), "new");
    ADD_METHOD(object_getClass(helper), "help", helped, "v@:");
    ADD_METHOD(base, "help", pass_on, "v@:");
    hook_object(object, "help", INSTEAD, note_label, "hook");
    CHECK_SEND(object, "help", "hook helped");
    objc_release(object);
    objc_release(helper);
}
