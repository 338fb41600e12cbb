// Look-up hooks are asked for unknown classes, newest first, and may make the class.
#include "check.h"

static objc_hook_getClass before_lazy, before_alias;

static BOOL lazy(const char *name, Class *cls) {
    CHECK(strcmp(name, "NSObject"));
    if (strcmp(name, "Lazy")) return before_lazy(name, cls);
    *cls = make_class("NSObject", name);
    return YES;
}

static BOOL alias(const char *name, Class *cls) {
    return before_alias(strcmp(name, "Alias") ? name : "Lazy", cls);
}

int main(void) {
    objc_setHook_getClass(lazy, &before_lazy);
    objc_setHook_getClass(alias, &before_alias);
    CHECK(before_alias == lazy);
    Class cls = objc_getClass("Alias");
    CHECK_TEXT(class_getName(cls), "Lazy");
    CHECK(objc_lookUpClass("Lazy") == cls && !objc_getClass("Unknown"));
}
