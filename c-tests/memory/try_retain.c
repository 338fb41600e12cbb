// Weak references ask `_tryRetain` and `_isDeallocating` of a class that overrides them.
#include "mortal.h"

static BOOL is_leaving;
static int tries;

static BOOL try_retain(METHOD) {
    tries++;
    return !is_leaving && SEND_SUPER(BOOL, "NSObject");
}
static BOOL is_deallocating(METHOD) { return is_leaving || SEND_SUPER(BOOL, "NSObject"); }

static void checked_dealloc(METHOD) {
    CHECK(SEND(BOOL, self, "_isDeallocating") && !SEND(BOOL, self, "_tryRetain"));
    mortal_dealloc(self, _cmd);
}

int main(void) {
    Class cls = make_class("NSObject", "Leaver");
    ADD_METHOD(cls, "dealloc", checked_dealloc, "v@:");
    id object = class_createInstance(cls, 0), weak, late;
    CHECK(!SEND(BOOL, object, "_isDeallocating") && SEND(BOOL, object, "_tryRetain"));
    CHECK_EQUAL(retain_count(object), 2);
    objc_release(object);

    objc_initWeak(&weak, object);
    ADD_METHOD(cls, "_tryRetain", try_retain, "c@:");
    ADD_METHOD(cls, "_isDeallocating", is_deallocating, "c@:");
    CHECK(objc_loadWeakRetained(&weak) == object && tries == 1 && retain_count(object) == 2);
    objc_release(object);

    is_leaving = YES;
    CHECK(!objc_loadWeakRetained(&weak) && tries == 2);
    CHECK(!objc_initWeak(&late, object) && !SEND(BOOL, object, "allowsWeakReference"));
    is_leaving = NO;
    objc_release(object);
    CHECK(deaths == 1 && !weak);
}
