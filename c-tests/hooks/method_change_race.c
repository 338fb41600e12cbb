// An object's veto holds if another thread changes the method between the two steps of a send, as
// Base does when it adds a notifying setter.
#include "trail.h"
#include <pthread.h>

NOTING_METHOD(body)
NOTING_METHOD(other)

static id object;

static void veto(UNUSED aspect_info_t *info, UNUSED void *context) { note("veto"); }

static void *replace(void *imp) {
    class_replaceMethod(object_getClass(object), SELECTOR("m"), (IMP)imp, "v@:");
    return NULL;
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "m", body, "v@:");
    object = SEND(id, cls, "new");
    hook_object(object, "m", INSTEAD, veto, NULL);

    // The first adds an override, and the second swizzles that.
    void *imps[] = {(void *)other, (void *)body};
    for (int i = 0; i < 2; i++) {
        IMP found = objc_msg_lookup(object, SELECTOR("m"));
        pthread_t thread;
        CHECK(!pthread_create(&thread, NULL, replace, imps[i]) && !pthread_join(thread, NULL));
        ((void (*)(id, SEL))found)(object, SELECTOR("m"));
        CHECK_SEND(object, "m", "veto veto");
    }
}
