// A looked-up IMP runs what a send would; a method's own IMP never runs hooks.
#include "trail.h"

NOTING_METHOD(body)
NOTING_METHOD(replacement)

static id object;

static void call(IMP imp) { ((void (*)(id, SEL))imp)(object, SELECTOR("m")); }

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "m", body, "v@:");
    object = SEND(id, cls, "new");
    Method method = class_getInstanceMethod(cls, SELECTOR("m"));

    aspect_token_t token = hook_class(cls, "m", BEFORE, note_label, "first");
    CHECK(method_getImplementation(method) == (IMP)body);
    IMP kept = class_getMethodImplementation(cls, SELECTOR("m"));
    CHECK(kept == class_getMethodImplementation(cls, SELECTOR("m")));
    call(kept);
    CHECK_TRAIL("first body");
    unhook(token);
    call(kept);
    CHECK_TRAIL("body");
    hook_class(cls, "m", BEFORE, note_label, "second");
    call(kept);
    CHECK_TRAIL("second body");

    method_setImplementation(method, (IMP)replacement);
    call(kept);
    CHECK_TRAIL("body");
    hook_object(object, "m", AFTER, note_label, "own");
    call(SEND(IMP, object, "methodForSelector:", SELECTOR("m")));
    CHECK_TRAIL("second replacement own");
    objc_release(object);
}
