// Class before, object before, instead hooks nested, class after, object after; each as installed.
#include "trail.h"

NOTING_METHOD(body)

static void around(aspect_info_t *info, void *label) {
    note(label);
    aspect_invokeOriginal(info);
    note(label);
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "m", body, "v@:");
    id object = SEND(id, cls, "new"), other = SEND(id, cls, "new");
    CHECK_SEND(object, "m", "body");

    aspect_token_t tokens[] = {
        hook_object(object, "m", AFTER, note_label, "oa1"),
        hook_object(object, "m", INSTEAD, around, "oi1"),
        hook_object(object, "m", BEFORE, note_label, "ob1"),
        hook_class(cls, "m", AFTER, note_label, "ca1"),
        hook_class(cls, "m", INSTEAD, around, "ci1"),
        hook_class(cls, "m", BEFORE, note_label, "cb1"),
        hook_class(cls, "m", BEFORE, note_label, "cb2"),
        hook_class(cls, "m", INSTEAD, around, "ci2"),
        hook_class(cls, "m", AFTER, note_label, "ca2"),
        hook_object(object, "m", BEFORE, note_label, "ob2"),
        hook_object(object, "m", INSTEAD, around, "oi2"),
        hook_object(object, "m", AFTER, note_label, "oa2"),
    };
    CHECK_SEND(object, "m", "cb1 cb2 ob1 ob2 ci1 ci2 oi1 oi2 body oi2 oi1 ci2 ci1 ca1 ca2 oa1 oa2");
    CHECK_SEND(other, "m", "cb1 cb2 ci1 ci2 body ci2 ci1 ca1 ca2");
    for (int i = 0; i < 6; i++) unhook(tokens[i]);
    CHECK_SEND(object, "m", "cb2 ob2 ci2 oi2 body oi2 ci2 ca2 oa2");
    for (int i = 6; i < 9; i++) unhook(tokens[i]);
    CHECK_SEND(object, "m", "ob2 oi2 body oi2 oa2");
    CHECK_SEND(other, "m", "body");
    for (int i = 9; i < 12; i++) unhook(tokens[i]);
    CHECK_SEND(object, "m", "body");
    CHECK(class_getMethodImplementation(cls, SELECTOR("m")) == (IMP)body);

    objc_release(object);
    objc_release(other);
}
