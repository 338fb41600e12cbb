// Hooks and key-value observing share an object, in either order.
#include "trail.h"

static Class cls;

NOTING_METHOD(setter)

static void dealloc(METHOD) {
    note("dealloc");
    send_super(self, _cmd, cls);
}

static void check_intact(aspect_info_t *info, void *key) {
    CHECK(objc_getAssociatedObject(aspect_getInstance(info), key) == (id)cls);
    CHECK_SEND(aspect_getInstance(info), "set", "notified setter");
    note("intact");
}

int main(void) {
    cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "set", setter, "v@:");
    ADD_METHOD(cls, "dealloc", dealloc, "v@:");
    id neighbour = SEND(id, cls, "new");
    hook_object(neighbour, "set", BEFORE, note_label, "neighbour");

    id first = SEND(id, cls, "new");
    aspect_token_t token = hook_object(first, "set", BEFORE, note_label, "hook");
    Class observer = observe(first, "set");
    CHECK_SEND(first, "set", "hook notified setter");
    unhook(token);
    CHECK(object_getClass(first) == observer);
    CHECK_SEND(first, "set", "notified setter");

    id second = SEND(id, cls, "new");
    observer = observe(second, "set");
    token = hook_object(second, "set", BEFORE, note_label, "hook");
    CHECK(object_getClass(second) == observer && SEND(Class, second, "class") == cls);
    CHECK_SEND(second, "set", "hook notified setter");
    aspect_token_t shared = hook_class(cls, "set", AFTER, note_label, "class");
    CHECK_SEND(second, "set", "hook notified setter class");
    unhook(shared);

    // The observer leaves first.
    object_setClass(second, cls);
    CHECK_SEND(second, "set", "hook setter");
    unhook(token);
    CHECK(object_getClass(second) == cls);
    CHECK_SEND(second, "set", "setter");

    static char key;
    objc_setAssociatedObject(first, &key, (id)cls, OBJC_ASSOCIATION_ASSIGN);
    hook_object(first, "dealloc", BEFORE, check_intact, &key);
    objc_release(first);
    CHECK_TRAIL("intact dealloc");
    objc_release(second);
    objc_release(neighbour);
}
