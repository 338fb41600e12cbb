// A before hook that ends itself is released after the method, since it may own the receiver.
#include "trail.h"

NOTING_METHOD(body)

static void note_release(UNUSED void *context) { note("released"); }

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "m", body, "v@:");
    id object = SEND(id, cls, "new");
    SEL sel = SELECTOR("m");
    const unsigned once = BEFORE | AspectOptionAutomaticRemoval;

    // Each further class hook takes the call down another path.
    for (int others = 0; others < 3; others++) {
        CHECK(aspect_hookClass(cls, sel, once, do_nothing, NULL, note_release, NULL));
        CHECK_SEND(object, "m", "body released");
        CHECK(aspect_hookObject(object, sel, once, do_nothing, NULL, note_release, NULL));
        CHECK_SEND(object, "m", "body released");
        hook_class(cls, "m", BEFORE, do_nothing, NULL);
    }
}
