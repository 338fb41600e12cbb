// A hook that changes the receiver or the selector sends the call to that method, unhooked.
#include "trail.h"

typedef struct { long a, b, c, d; } Big;

NOTING_METHOD(first)
NOTING_METHOD(second)
NOTING_METHOD(elsewhere)

static Big big(METHOD) { return (Big){1, 2, 3, 4}; }

static void set_receiver(aspect_info_t *info, void *receiver) {
    CHECK(aspect_setArgument(info, 0, &receiver));
    CHECK(aspect_getInstance(info) == receiver);
}

static void set_selector(aspect_info_t *info, void *sel) {
    CHECK(aspect_setArgument(info, 1, &sel));
}

int main(void) {
    Class cls = make_class("NSObject", "Thing"), other_class = make_class("NSObject", "Other");
    ADD_METHOD(cls, "m", first, "v@:");
    ADD_METHOD(cls, "n", second, "v@:");
    ADD_METHOD(cls, "big", big, "{Big=qqqq}@:");
    ADD_METHOD(other_class, "m", elsewhere, "v@:");
    id object = SEND(id, cls, "new"), other = SEND(id, other_class, "new");
    hook_class(other_class, "m", BEFORE, note_label, "never");
    hook_class(cls, "n", BEFORE, note_label, "never");
    hook_class(cls, "m", AFTER, note_label, "after");

    hook_class(cls, "m", BEFORE | ONCE, set_receiver, other);
    CHECK_SEND(object, "m", "elsewhere after");
    hook_class(cls, "m", BEFORE | ONCE, set_selector, SELECTOR("n"));
    CHECK_SEND(object, "m", "second after");
    hook_class(cls, "m", BEFORE | ONCE, set_receiver, nil);
    CHECK_SEND(object, "m", "after");
    CHECK_SEND(object, "m", "first after");

    Big (*send_big)(id, SEL) = (Big(*)(id, SEL))objc_msgSend_stret;
    for (long expected = 4; expected >= 0; expected -= 4) {
        CHECK_EQUAL(send_big(object, SELECTOR("big")).d, expected);
        hook_class(cls, "big", BEFORE, set_receiver, nil);
    }
    objc_release(object);
    objc_release(other);
}
