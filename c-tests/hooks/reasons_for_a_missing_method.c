// A refusal says when the method is on the class's other side, or the class was never registered.
#include <objc/typed.h>

#include "check.h"

static long answer(METHOD) { return 42; }
static void handler(UNUSED aspect_info_t *info, UNUSED void *context) {}
static void go_on(UNUSED id receiver, UNUSED SEL sel) {}

static bool hook(Class cls, const char *name) {
    return aspect_hookClass(cls, sel_registerName(name), AspectPositionBefore, handler, NULL, NULL, NULL);
}

int main(void) {
    Class cls = make_class("NSObject", "Sided");
    OBJRT_ADD_CLASS_METHOD(cls, "shared", answer, long);
    OBJRT_ADD_METHOD(cls, "own", answer, long);
    CHECK(!hook(cls, "shared"));
    CHECK_ERROR("-[Sided shared] does not exist, but +[Sided shared] does: pass the metaclass");
    CHECK(!hook(object_getClass((id)cls), "own"));
    CHECK_ERROR("but -[Sided own] does: pass the class");
    CHECK(!hook(cls, "neither"));
    CHECK_TEXT(objrt_lastError(), "-[Sided neither] does not exist");

    Class forgotten = objc_allocateClassPair(cls, "Forgotten", 0);
    CHECK(!OBJRT_SEND(id, objc_getClass("Forgotten"), "new"));
    CHECK_ERROR("objc_registerClassPair");
    CHECK(!class_createInstance(objc_getClass("Forgotten"), 0));
    CHECK_ERROR("objc_registerClassPair");
    CHECK(!hook(objc_getClass("Forgotten"), "own"));
    CHECK_ERROR("objc_registerClassPair");
    CHECK(!hook(forgotten, "neither"));
    CHECK_ERROR("Forgotten is not registered");
    objrt_setUnrecognizedSelectorHandler(go_on);
    OBJRT_SEND(void, forgotten, "neither");
    CHECK_ERROR("Forgotten is not registered");
}
