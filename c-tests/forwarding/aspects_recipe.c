// The recipe of the Aspects library works, and can be undone.
#include "forwarding/aspects_recipe.h"
#include "hooks/trail.h"

typedef struct { long a, b, c, d; } Big;

static long add_one(METHOD, long value) {
    note(sel_getName(_cmd));
    return value + 1;
}

static Big big(METHOD, long value) { return (Big){1, 2, 3, value}; }

static id any_signature(METHOD, SEL sel) {
    Method method = class_getInstanceMethod(object_getClass(self), sel);
    return objrt_signatureWithTypes(method ? method_getTypeEncoding(method) : "v@:");
}

static void own_forwarder(METHOD, UNUSED id invocation) { note("forwarded"); }
static void label(UNUSED id invocation, void *text) { note(text); }

static void tenfold(id invocation, UNUSED void *context) {
    long value;
    CHECK(objrt_invocationGetArgument(invocation, 2, &value));
    CHECK(objrt_invocationSetArgument(invocation, 2, &(long){value * 10}));
    CHECK(objrt_invocationInvoke(invocation));
}

static void exercise(Class cls) {
    SEL m = SELECTOR("m:"), forward = SELECTOR("forwardInvocation:");
    id object = SEND(id, cls, "new"), other = SEND(id, cls, "new");
    CHECK(!recipe_hook((id)cls, SELECTOR("absent"), RECIPE_AFTER, label, ""));

    CHECK(recipe_hook(object, m, RECIPE_BEFORE, label, "own"));
    CHECK(recipe_hook(object, SELECTOR("big:"), RECIPE_INSTEAD, tenfold, NULL));
    CHECK(object_getClass(object) != cls && SEND(Class, object, "class") == cls);
    CHECK_EQUAL(((Big(*)(id, SEL, long))objc_msgSend_stret)(object, SELECTOR("big:"), 4).d, 40);
    CHECK_EQUAL(SEND(long, object, "m:", 1L) + SEND(long, other, "m:", 1L), 4);
    CHECK_TRAIL("own aspects__m: m:");

    CHECK(recipe_hook((id)cls, m, RECIPE_AFTER, label, "after"));
    CHECK(recipe_hook((id)cls, m, RECIPE_INSTEAD, tenfold, NULL));
    CHECK(recipe_hook((id)cls, m, RECIPE_BEFORE, label, "before"));
    CHECK_EQUAL(SEND(long, object, "m:", 1L), 11);
    CHECK_TRAIL("before own aspects__m: after");
    CHECK_EQUAL(SEND(long, other, "m:", 2L), 21);
    CHECK_TRAIL("before aspects__m: after");
    CHECK_SEND(object, "unknown", "forwarded");
    CHECK_SEND(other, "unknown", "forwarded");

    recipe_unhook((id)cls, m);
    recipe_unhook(object, m);
    recipe_unhook(object, SELECTOR("big:"));
    CHECK(object_getClass(object) == cls);
    CHECK(class_getMethodImplementation(cls, m) == (IMP)add_one);
    CHECK(class_getMethodImplementation(cls, forward) == (IMP)own_forwarder);
    CHECK_EQUAL(SEND(long, object, "m:", 1L), 2);
    CHECK_TRAIL("m:");
    objc_release(object);
    objc_release(other);
}

int main(void) {
    Class base = make_class("NSObject", "Base"), heir = make_class("Base", "Heir");
    ADD_METHOD(base, "m:", add_one, "q@:q");
    ADD_METHOD(base, "big:", big, "{Big=qqqq}@:q");
    ADD_METHOD(base, "methodSignatureForSelector:", any_signature, "@@::");
    ADD_METHOD(base, "forwardInvocation:", own_forwarder, "v@:@");
    SEL forward = SELECTOR("forwardInvocation:");

    // The heir only inherits forwardInvocation:, so replacing it there gives NULL.
    exercise(heir);
    CHECK(!*(IMP *)recipe_storage((id)heir, recipe_alias(forward), 0));
    exercise(base);
    CHECK(*(IMP *)recipe_storage((id)base, recipe_alias(forward), 0) == (IMP)own_forwarder);
}
