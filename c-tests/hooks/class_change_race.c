// An object's hook runs once for each message, while another thread keeps changing its class. Nor
// is a hook that covers overrides missed.
#include "race.h"
#include "trail.h"

static Class base, observed, sibling;
static id object;
static atomic_bool is_done, is_vetoed;
static _Thread_local long hooked, ran, way;

static void body(METHOD) { ran++; }

static void override(METHOD) {
    if (way & 2) {
        ((void (*)(id, SEL))objc_msg_lookup_super(&(struct objc_super){self, base}, _cmd))(self, _cmd);
    } else {
        send_super(self, _cmd, observed);
    }
}

static void count(aspect_info_t *info, UNUSED void *context) {
    hooked++;
    aspect_invokeOriginal(info);
}

static void veto(UNUSED aspect_info_t *info, UNUSED void *context) { hooked++; }

static void send_or_change(int index) {
    if (index == 0) {
        Class classes[] = {observed, base, observed, sibling, base};
        for (long round = 0; round < scaled(200000); round++) object_setClass(object, classes[round % 5]);
        is_done = true;
    }
    SEL name = SELECTOR("m");
    for (; !is_done; way++) {
        hooked = ran = 0;
        ((void (*)(id, SEL))(way & 1 ? objc_msg_lookup(object, name) : (IMP)objc_msgSend))(object, name);
        CHECK_EQUAL(ran, !is_vetoed);
        CHECK_EQUAL(hooked, 1);
        if (!is_native()) sched_yield();
    }
}

static void *observe_object(UNUSED void *unused) { return object_setClass(object, observed); }

static void stop_observing_first(METHOD) {
    object_setClass(self, base);
    override(self, _cmd);
}

int main(void) {
    base = make_class("NSObject", "Base");
    observed = make_class("Base", "Observed"), sibling = make_class("Base", "Sibling");
    ADD_METHOD(base, "m", body, "v@:");
    ADD_METHOD(observed, "m", override, "v@:");
    object = SEND(id, base, "new");
    aspect_token_t token = hook_object(object, "m", INSTEAD, count, NULL);
    race(3, send_or_change);

    // The class changes between the two steps of a send.
    IMP imp = objc_msg_lookup(object, SELECTOR("m"));
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, observe_object, NULL) == 0 && pthread_join(thread, NULL) == 0);
    ((void (*)(id, SEL))imp)(object, SELECTOR("m"));
    CHECK(hooked == 1 && ran == 1);

    // It changes between a send and its `super` call.
    class_replaceMethod(observed, SELECTOR("m"), (IMP)stop_observing_first, "v@:");
    for (way = 0; way <= 2; way += 2) {
        hooked = ran = 0;
        object_setClass(object, observed);
        SEND(void, object, "m");
        CHECK(hooked == 1 && ran == 1);
    }

    // A class that the object has left can be disposed of.
    objc_disposeClassPair(sibling);
    hook_object(object, "m", BEFORE, note_label, "later");
    unhook(token);
    CHECK_SEND(object, "m", "later");
    objc_release(object);

    object = SEND(id, base, "new");
    sibling = make_class("Base", "Sibling");
    hook_class(base, "m", INSTEAD | AspectOptionOverrides, veto, NULL);
    is_done = false;
    is_vetoed = true;
    race(3, send_or_change);
    objc_release(object);
}
