// What mocks do: answer `-class` with another class, and lend a class another metaclass.
#include "hooks/trail.h"

static Class real;

static Class claim_real(METHOD) { return real; }
static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }
NOTING_METHOD(initialize)

static void overrides_class(void) {
    Protocol *protocol = objc_allocateProtocol("Working");
    objc_registerProtocol(protocol);
    real = make_class("NSObject", "Real");
    class_addProtocol(real, protocol);
    ADD_METHOD(real, "work", one, "q@:");
    Class cls = make_class("NSObject", "Mock");
    ADD_METHOD(cls, "class", claim_real, "#@:");
    id mock = SEND(id, cls, "new");
    CHECK(SEND(BOOL, mock, "isKindOfClass:", real) && !SEND(BOOL, mock, "isKindOfClass:", cls));
    CHECK(SEND(BOOL, mock, "isMemberOfClass:", real));
    CHECK(SEND(BOOL, mock, "respondsToSelector:", SELECTOR("work")));
    CHECK(SEND(BOOL, mock, "conformsToProtocol:", protocol));
    CHECK(!SEND(BOOL, cls, "conformsToProtocol:", protocol));
    objc_release(mock);
}

static void swaps_metaclass(void) {
    Class clock = make_class("NSObject", "Clock"), own = object_getClass((id)clock);
    ADD_CLASS_METHOD(clock, "now", one, "q@:");
    Class scratch = make_class("Clock", "Scratch"), lent = object_getClass((id)scratch);
    ADD_METHOD(lent, "now", two, "q@:");
    ADD_METHOD(lent, "initialize", do_nothing, "v@:");

    // The class has had no message yet.
    CHECK(object_setClass((id)clock, lent) == own);
    CHECK_EQUAL(SEND(long, clock, "now"), 2);
    CHECK(objc_getMetaClass("Clock") == lent);
    CHECK(method_getImplementation(class_getClassMethod(clock, SELECTOR("now"))) == (IMP)two);

    // Classes that are made meanwhile outlive the lent metaclass.
    Class watch = make_class("Clock", "Watch"), copy = objc_duplicateClass(clock, "Copy", 0);
    ADD_CLASS_METHOD(watch, "initialize", initialize, "v@:");
    id object = SEND(id, clock, "new");
    aspect_token_t token = hook_object(object, "self", AFTER, do_nothing, NULL);
    CHECK(class_setSuperclass(clock, make_class("NSObject", "Device")));
    CHECK_EQUAL(SEND(long, clock, "now"), 2);

    CHECK(object_setClass((id)clock, own) == lent);
    objc_disposeClassPair(scratch);
    CHECK(!objc_lookUpClass("Scratch") && SEND(Class, object, "class") == clock);
    CHECK(SEND(long, clock, "now") == 1 && SEND(long, watch, "now") == 1);
    CHECK_EQUAL(SEND(long, copy, "now"), 1);
    CHECK_TRAIL("initialize");
    unhook(token);
    objc_release(object);

    // A class that is disposed of takes its own metaclass with it, and not the lent one.
    object_setClass((id)watch, own);
    objc_disposeClassPair(watch);
    CHECK(!objc_lookUpClass("Watch") && SEND(long, clock, "now") == 1);
}

int main(void) {
    overrides_class();
    swaps_metaclass();
}
