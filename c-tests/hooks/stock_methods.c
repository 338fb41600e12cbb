// A hook runs on a method whose stock version the runtime does not send, or calls by its IMP.
#include "trail.h"

static void note_selector(aspect_info_t *info, UNUSED void *context) {
    note(sel_getName(aspect_getSelector(info)));
}
static id construct(METHOD) { return note("construct"), self; }
NOTING_METHOD(destruct)

static void use_weakly(id object) {
    id weak;
    objc_initWeak(&weak, object);
    id loaded = objc_loadWeakRetained(&weak);
    CHECK(loaded == object);
    objc_release(loaded);
    objc_destroyWeak(&weak);
}

int main(void) {
    Class base = make_class("NSObject", "Base"), derived = make_class("Base", "Derived");
    Class meta = object_getClass((id)base);
    id object = SEND(id, derived, "new"), other = SEND(id, derived, "new");
    CHECK(!SEND(BOOL, object, "respondsToSelector:", SELECTOR("absent")));
    use_weakly(object);

    aspect_token_t token = hook_class(meta, "resolveInstanceMethod:", BEFORE, note_selector, NULL);
    CHECK(!class_respondsToSelector(derived, SELECTOR("absent")));
    CHECK_TRAIL("resolveInstanceMethod:");
    unhook(token);
    token = hook_object((id)derived, "resolveClassMethod:", BEFORE, note_selector, NULL);
    CHECK(!class_getClassMethod(derived, SELECTOR("absent")));
    CHECK_TRAIL("resolveClassMethod:");
    unhook(token);

    const char *questions[] = {"allowsWeakReference", "retainWeakReference", "_tryRetain",
                               "_isDeallocating"};
    for (int i = 0; i < 4; i++) {
        token = hook_class(base, questions[i], AFTER, note_selector, NULL);
        use_weakly(object);
        CHECK_TRAIL(questions[i]);
        unhook(token);

        token = hook_object(object, questions[i], AFTER, note_selector, NULL);
        use_weakly(object);
        use_weakly(other);
        CHECK_TRAIL(questions[i]);
        unhook(token);
    }
    objc_release(object);
    objc_release(other);

    for (int i = 0; i < 2; i++) {
        ADD_METHOD(i ? base : derived, ".cxx_construct", construct, "@@:");
        ADD_METHOD(i ? base : derived, ".cxx_destruct", destruct, "v@:");
    }
    hook_class(base, ".cxx_construct", BEFORE, note_selector, NULL);
    hook_class(base, ".cxx_destruct", BEFORE, note_selector, NULL);
    object = SEND(id, derived, "new");
    CHECK_TRAIL(".cxx_construct construct construct");
    hook_object(object, ".cxx_destruct", AFTER, note_label, "own");
    objc_release(object);
    CHECK_TRAIL("destruct own .cxx_destruct destruct");
}
