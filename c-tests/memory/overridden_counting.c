// A class that overrides retain, release or autorelease is sent them, even if it does so late.
#include "mortal.h"

static char sent[64];

static id noted(METHOD) {
    strcat(strcat(sent, sel_getName(_cmd)), " ");
    return SEND_SUPER(id, "NSObject");
}

static IMP stock_retain;
static id swizzled_retain(METHOD) {
    strcat(sent, "swizzled ");
    return ((id(*)(id, SEL))stock_retain)(self, _cmd);
}

static void count(id object, const char *expected) {
    sent[0] = 0;
    void *pool = objc_autoreleasePoolPush();
    objc_autorelease(objc_retain(object));
    CHECK_EQUAL(retain_count(object), 2);
    objc_autoreleasePoolPop(pool);
    CHECK_TEXT(sent, expected);
}

int main(void) {
    Class base = mortal_class();
    id object = class_createInstance(make_class("Mortal", "Derived"), 0);
    count(object, "");
    Method retain = class_getInstanceMethod(base, sel_registerName("retain"));
    stock_retain = method_setImplementation(retain, (IMP)swizzled_retain);
    count(object, "swizzled ");
    method_setImplementation(retain, stock_retain);
    ADD_METHOD(base, "retain", noted, "@@:");
    ADD_METHOD(base, "release", noted, "v@:");
    ADD_METHOD(base, "autorelease", noted, "@@:");
    count(object, "retain autorelease release ");
    objc_release(object);
    CHECK_EQUAL(deaths, 1);
}
