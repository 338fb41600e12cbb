// The runtime keeps no pointer to a class that has been disposed of.
#include "check.h"

static Class base;

// The subclass cannot be marked as initialized until this returns, and by then it has gone.
static void initialize(METHOD) {
    if (self != (id)base) return;
    Class brief = make_class("Base", "Brief");
    SEND(id, brief, "self");
    objc_disposeClassPair(brief);
    CHECK(!objc_lookUpClass("Brief"));
}

int main(void) {
    base = make_class("NSObject", "Base");
    ADD_CLASS_METHOD(base, "initialize", initialize, "v@:");
    SEND(id, base, "self");

    Class tagged = make_class("NSObject", "Tagged");
    CHECK(objc_registerSmallObjectClass_np(tagged, 3));
    objc_disposeClassPair(tagged);
    CHECK_ERROR("tagged values");
    CHECK(SEND(Class, 0x13, "class") == tagged);
}
