// A hooked object costs at most 512 bytes, and neither it nor a removed hook leaves anything.
#include "heap.h"
#include "trail.h"

enum { OBJECTS = 5000, SLACK = 4096 };

static id objects[OBJECTS];
static int releases;

static void hook_and_release(Class cls, int count) {
    for (int i = 0; i < count; i++) objects[i] = SEND(id, cls, "new");
    long unhooked = heap_bytes;
    releases = 0;
    for (int i = 0; i < count; i++) {
        CHECK(aspect_hookObject(objects[i], SELECTOR("hash"), AFTER, do_nothing, &releases,
                                count_release, NULL));
        CHECK(SEND(size_t, objects[i], "hash") == (size_t)objects[i]);
    }
    long each = (heap_bytes - unhooked) / count;
    if (count == OBJECTS && each > 512) FAIL("a hooked object costs %ld bytes", each);
    for (int i = 0; i < count; i++) objc_release(objects[i]);
    CHECK_EQUAL(releases, count);
}

static void hook_and_dispose(void) {
    Class cls = make_class("NSObject", "Passing");
    hook_class(cls, "hash", BEFORE, do_nothing, NULL);
    CHECK(class_getMethodImplementation(cls, SELECTOR("hash")));
    hook_and_release(cls, 1);
    objc_disposeClassPair(cls);
}

int main(void) {
    check_heap_is_counted();
    Class cls = make_class("NSObject", "Thing");
    hook_and_release(cls, 10);
    hook_and_dispose();
    long start = heap_bytes;

    hook_and_release(cls, OBJECTS);
    id object = SEND(id, cls, "new");
    for (int i = 0; i < 1000; i++) {
        aspect_token_t shared = hook_class(cls, "hash", BEFORE, do_nothing, NULL);
        aspect_token_t own = hook_object(object, "hash", BEFORE, do_nothing, NULL);
        SEND(size_t, object, "hash");
        unhook(shared);
        unhook(own);
        hook_and_dispose();
    }
    objc_release(object);
    if (heap_bytes - start > SLACK) FAIL("%ld bytes are left", heap_bytes - start);
}
