// A class hook runs whenever dispatch reaches its class, and never for a superclass or a sibling.
#include "trail.h"

static Class base, middle, leaf, sibling;

NOTING_METHOD(base_body)
NOTING_METHOD(late_body)

static void leaf_body(METHOD) {
    note("leaf_body");
    send_super(self, _cmd, leaf);
}

int main(void) {
    base = make_class("NSObject", "Base");
    middle = make_class("Base", "Middle");
    leaf = make_class("Middle", "Leaf");
    sibling = make_class("Base", "Sibling");
    ADD_METHOD(base, "m", base_body, "v@:");
    ADD_METHOD(leaf, "m", leaf_body, "v@:");
    id b = SEND(id, base, "new"), m = SEND(id, middle, "new");
    id l = SEND(id, leaf, "new"), s = SEND(id, sibling, "new");
    CHECK_SEND(l, "m", "leaf_body base_body");

    aspect_token_t on_middle = hook_class(middle, "m", BEFORE, note_label, "middle");
    CHECK_SEND(b, "m", "base_body");
    CHECK_SEND(s, "m", "base_body");
    CHECK_SEND(m, "m", "middle base_body");
    CHECK_SEND(l, "m", "leaf_body middle base_body");
    CHECK(!class_copyMethodList(middle, NULL));

    aspect_token_t on_sibling = hook_class(sibling, "m", BEFORE, note_label, "sibling");
    CHECK_SEND(s, "m", "sibling base_body");
    CHECK_SEND(m, "m", "middle base_body");
    unhook(on_sibling);
    unhook(on_middle);

    for (int order = 0; order < 2; order++) {
        Class pair[] = {base, leaf};
        char *labels[] = {"base", "leaf"};
        aspect_token_t first = hook_class(pair[order], "m", BEFORE, note_label, labels[order]);
        aspect_token_t second =
            hook_class(pair[!order], "m", BEFORE | HIERARCHY, note_label, labels[!order]);
        CHECK_SEND(l, "m", "leaf leaf_body base base_body");
        CHECK_SEND(m, "m", "base base_body");
        unhook(first);
        unhook(second);
    }

    // Classes and overrides that come after the hook.
    hook_class(middle, "m", BEFORE, note_label, "middle");
    id late = SEND(id, make_class("Middle", "Late"), "new");
    CHECK_SEND(late, "m", "middle base_body");
    ADD_METHOD(middle, "m", late_body, "v@:");
    CHECK_SEND(late, "m", "middle late_body");
    ADD_METHOD(object_getClass(late), "m", base_body, "v@:");
    CHECK_SEND(late, "m", "base_body");

    id all[] = {b, m, l, s, late};
    for (int i = 0; i < 5; i++) objc_release(all[i]);
}
