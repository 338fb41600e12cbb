// An object hook moves its object to a hidden subclass, and with the last hook moves it back.
#include "trail.h"

static Class base, cls;

NOTING_METHOD(base_body)

static void body(METHOD) {
    note("body");
    send_super(self, _cmd, cls);
}

int main(void) {
    base = make_class("NSObject", "Base");
    cls = make_class("Base", "Thing");
    ADD_METHOD(base, "m", base_body, "v@:");
    ADD_METHOD(base, "n", base_body, "v@:");
    ADD_METHOD(cls, "m", body, "v@:");
    id a = SEND(id, cls, "new"), b = SEND(id, cls, "new"), plain = SEND(id, cls, "new");

    aspect_token_t on_m = hook_object(a, "m", BEFORE, note_label, "a.m");
    aspect_token_t on_n = hook_object(a, "n", BEFORE, note_label, "a.n");
    hook_object(b, "n", BEFORE, note_label, "b.n");
    CHECK_TEXT(object_getClassName(a), "Thing_Aspects_");
    CHECK(object_getClass(b) == object_getClass(a) && object_getClass(plain) == cls);
    CHECK(SEND(Class, a, "class") == cls && SEND(Class, a, "superclass") == base);
    CHECK(SEND(BOOL, a, "isMemberOfClass:", cls));
    CHECK_EQUAL(SEND(size_t, a, "retainCount"), 1);
    CHECK(class_getMethodImplementation(cls, SELECTOR("m")) == (IMP)body);

    CHECK_SEND(a, "m", "a.m body base_body");
    CHECK_SEND(b, "m", "body base_body");
    CHECK_SEND(b, "n", "b.n base_body");
    CHECK_SEND(plain, "n", "base_body");
    id copy = object_copy(a, 0);
    CHECK_SEND(copy, "m", "body base_body");

    unhook(on_m);
    CHECK_SEND(a, "m", "body base_body");
    CHECK_SEND(a, "n", "a.n base_body");
    unhook(on_n);
    CHECK(object_getClass(a) == cls);
    CHECK_SEND(b, "n", "b.n base_body");

    // A hooked object that is given a class keeps exactly that class, and its hooks.
    object_setClass(b, base);
    CHECK(object_getClass(b) == base);
    CHECK_SEND(b, "n", "b.n base_body");
    CHECK_SEND(plain, "n", "base_body");

    // So it is for an object in memory that the runtime did not allocate.
    id foreign = objc_constructInstance(cls, calloc(1, class_getInstanceSize(cls)));
    aspect_token_t token = hook_object(foreign, "m", AFTER, note_label, "foreign");
    CHECK_SEND(foreign, "m", "body base_body foreign");
    free(objc_destructInstance(foreign));
    CHECK(!aspect_isInstalled(token));

    id all[] = {a, b, plain, copy};
    for (int i = 0; i < 4; i++) objc_release(all[i]);
}
