// A message that nothing handles is reported with its class and selector, for any root class.
#include "subprocess.h"

static id receiver;
static SEL unhandled;

static void send_unknown(void) { SEND(void, receiver, "fly:", 1); }
static void require_unknown(void) { objc_getRequiredClass("Unicorn"); }
static void note(UNUSED id object, SEL sel) { unhandled = sel; }

static void reports(id object, const char *format) {
    char expected[128];
    snprintf(expected, sizeof expected, format, (void *)object);
    receiver = object;
    CHECK_ABORTS_WITH(send_unknown, expected);
}

int main(void) {
    Class bare = make_class(NULL, "Bare"), rich = make_class("NSObject", "Rich");
    id plain = class_createInstance(bare, 0), object = class_createInstance(rich, 0);
    reports(plain, "-[Bare fly:]: unrecognized selector sent to instance %p");
    reports(object, "-[Rich fly:]: unrecognized selector sent to instance %p");
    reports((id)bare, "+[Bare fly:]: unrecognized selector sent to class %p");
    reports((id)rich, "+[Rich fly:]: unrecognized selector sent to class %p");
    CHECK_ABORTS_WITH(require_unknown, "Unicorn");

    CHECK(!objrt_setUnrecognizedSelectorHandler(note));
    CHECK(SEND(double, plain, "fly:", 1.5) == 0 && unhandled == sel_registerName("fly:"));
    CHECK_ERROR("-[Bare fly:]");
    CHECK(objrt_setUnrecognizedSelectorHandler(NULL) == note);
    reports(plain, "-[Bare fly:]");
    object_dispose(plain);
    objc_release(object);
}
