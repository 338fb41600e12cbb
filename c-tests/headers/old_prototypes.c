// With this macro, as Xcode sets it for older projects, an IMP and the sends are called uncast.
#define OBJC_OLD_DISPATCH_PROTOTYPES 1
#include <objc/capabilities.h>

#include "../check.h"

OBJC_REQUIRE_CAPABILITY(OBJC_CAP_ARC)

static id echo(METHOD, id argument) { return argument; }

int main(void) {
    Class cls = objc_getClass("NSObject");
    SEL selector = sel_registerName("echo:");
    CHECK(class_addMethod(cls, selector, (IMP)(void (*)(void))echo, "@@:@"));
    id object = class_createInstance(cls, 0);
    Method method = class_getInstanceMethod(cls, selector);
    struct objc_super target = {object, cls};

    CHECK(objc_msgSend(object, selector, object) == object);
    CHECK(objc_msgSendSuper(&target, selector, object) == object);
    CHECK(method_invoke(object, method, object) == object);
    CHECK(method_getImplementation(method)(object, selector, object) == object);
    CHECK(class_getMethodImplementation(cls, sel_registerName("absent")) == _objc_msgForward);
    object_dispose(object);
}
