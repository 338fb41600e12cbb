// Methods that share an IMP still compare equal once they are hooked, and each runs its own hooks.
#include "trail.h"

typedef struct { long a, b, c, d; } Large;

NOTING_METHOD(body)
NOTING_METHOD(replacement)
static Large large(METHOD, long value) { return (Large){1, 2, 3, value}; }

static IMP imp_of(Class cls, const char *name) {
    return class_getMethodImplementation(cls, SELECTOR(name));
}

static void call(IMP imp, id object, const char *name, const char *expected) {
    ((void (*)(id, SEL))imp)(object, SELECTOR(name));
    CHECK_TRAIL(expected);
}

int main(void) {
    Class left = make_class("NSObject", "Left"), right = make_class("NSObject", "Right");
    Class below = make_class("Left", "Below");
    const char *names[] = {"m", "n"}, *labels[] = {"left-m", "left-n", "right-m", "right-n"};
    aspect_token_t tokens[4];
    for (int i = 0; i < 4; i++) {
        ADD_METHOD(i < 2 ? left : right, names[i % 2], body, "v@:");
        tokens[i] = hook_class(i < 2 ? left : right, names[i % 2], BEFORE, note_label, (void *)labels[i]);
    }
    id l = SEND(id, left, "new"), r = SEND(id, right, "new"), b = SEND(id, below, "new");

    IMP shared = imp_of(left, "m");
    call(shared, l, "m", "left-m body");
    CHECK(shared == imp_of(left, "n") && shared == imp_of(right, "m"));
    CHECK(shared == imp_of(right, "n") && shared == imp_of(below, "m"));
    call(shared, l, "m", "left-m body");
    call(shared, b, "n", "left-n body");
    call(shared, r, "m", "right-m body");
    call(shared, nil, "m", "body");
    unhook(tokens[2]);
    call(shared, r, "m", "body");

    // A superclass's IMP runs the superclass's hooks alone.
    hook_class(below, "m", BEFORE | HIERARCHY, note_label, "below");
    call(imp_of(below, "m"), b, "m", "left-m below body");
    call(shared, b, "m", "left-m body");

    // A swizzler's "original" runs no hook twice, and can be put back.
    Method method = class_getInstanceMethod(right, SELECTOR("n"));
    method_setImplementation(method, (IMP)replacement);
    call(shared, r, "n", "body");
    method_setImplementation(method, shared);
    CHECK(method_getImplementation(method) == (IMP)body);
    CHECK_SEND(r, "n", "right-n body");

    for (int i = 0; i < 2; i++) {
        ADD_METHOD(i ? left : right, "large:", large, "{?=qqqq}@:q");
        hook_class(i ? left : right, "large:", AFTER, note_label, i ? "left" : "right");
    }
    IMP returns_large = imp_of(left, "large:");
    CHECK(returns_large == imp_of(right, "large:"));
    CHECK_EQUAL(((Large(*)(id, SEL, long))returns_large)(r, SELECTOR("large:"), 4).d, 4);
    CHECK_TRAIL("right");
    CHECK_EQUAL(((Large(*)(id, SEL, long))returns_large)(l, NULL, 5).d, 5);
    CHECK_TRAIL("left");

    // The IMP outlives the class that it was first looked up in.
    objc_release(l);
    objc_release(b);
    objc_disposeClassPair(below);
    objc_disposeClassPair(left);
    call(shared, r, "n", "right-n body");
    objc_release(r);
}
