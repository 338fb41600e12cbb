// A root class that builds its counting on the runtime's, as GNUstep Base's classes do on libobjc2.
#include "mortal.h"
#include <objc/objc-gnustep.h>

static int retains, vetoes;
static BOOL is_hidden;

static id retain(METHOD) { return retains++, objc_retain_fast_np(self); }
static id autorelease(METHOD) { return self; }
static void release(METHOD) {
    if (!objc_release_fast_no_destroy_np(self)) return;
    CHECK(object_getRetainCount_np(self) == 0 && objc_delete_weak_refs(self));
    SEND(void, self, "dealloc");
}

static id weak;
static void dealloc(METHOD) {
    CHECK(!weak);
    deaths++;
    object_dispose(self);
}

static id veto(id object) { return vetoes++, is_hidden ? nil : object; }

int main(void) {
    id object = new_mortal();
    CHECK(objc_retain_fast_np(object) == object && object_getRetainCount_np(object) == 2);
    CHECK(!objc_release_fast_no_destroy_np(object));
    objc_initWeak(&weak, object);
    CHECK(!objc_delete_weak_refs(object) && weak == object);

    void *outer = objc_autoreleasePoolPush();
    objc_retainAutorelease(object);
    objc_autoreleasePoolPush();
    objc_retainAutorelease(object);
    objc_autorelease(new_mortal());
    CHECK_EQUAL(objc_arc_autorelease_count_np(), 3);
    CHECK_EQUAL(objc_arc_autorelease_count_for_object_np(object), 2);
    objc_autoreleasePoolPop(outer);

    _objc_weak_load = veto;
    objc_release(objc_loadWeakRetained(&weak));
    objc_release_fast_np(object);
    CHECK(deaths == 2 && vetoes == 0 && !weak);

    Class root = make_class(NULL, "Root");
    ADD_METHOD(root, "retain", retain, "@@:");
    ADD_METHOD(root, "release", release, "v@:");
    ADD_METHOD(root, "autorelease", autorelease, "@@:");
    ADD_METHOD(root, "dealloc", dealloc, "v@:");
    objc_storeWeak(&weak, object = class_createInstance(root, 0));
    CHECK(objc_loadWeakRetained(&weak) == object && retains == 1 && vetoes == 1);
    CHECK_EQUAL(object_getRetainCount_np(object), 2);
    is_hidden = YES;
    CHECK(!objc_loadWeakRetained(&weak) && object_getRetainCount_np(object) == 2);
    objc_release(object);
    objc_release(object);
    CHECK_EQUAL(deaths, 3);
}
