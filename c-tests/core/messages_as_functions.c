// The `objc_opt` functions give what their messages would, overrides included.
#include "check.h"
#include <objc/objc-internal.h>

static id substitute(METHOD) { return (id)objc_getClass("NSProxy"); }
static BOOL agree(METHOD) { return YES; }

int main(void) {
    Class cls = make_class("NSObject", "Liar"), other = objc_getClass("NSProxy");
    SEL fly = sel_registerName("fly");
    id object = objc_opt_new(cls);
    CHECK(objc_opt_self(object) == object && objc_opt_class(object) == cls);
    CHECK(objc_opt_self((id)cls) == (id)cls && objc_opt_class((id)cls) == cls);
    CHECK(objc_opt_isKindOfClass(object, cls) && !objc_opt_isKindOfClass(object, other));
    CHECK(!objc_opt_respondsToSelector(object, fly));

    ADD_CLASS_METHOD(cls, "new", substitute, "@@:");
    ADD_METHOD(cls, "self", substitute, "@@:");
    ADD_METHOD(cls, "class", substitute, "#@:");
    ADD_METHOD(cls, "respondsToSelector:", agree, "c@::");
    CHECK(objc_opt_new(cls) == (id)other && objc_opt_self(object) == (id)other);
    CHECK(objc_opt_class(object) == other && objc_opt_isKindOfClass(object, other));
    CHECK(objc_opt_respondsToSelector(object, fly));
    CHECK(!objc_opt_new(Nil) && !objc_opt_self(nil) && !objc_opt_respondsToSelector(nil, fly));
    objc_release(object);
}
