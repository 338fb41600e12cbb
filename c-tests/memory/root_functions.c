// A root class can be made of the `_objc_root` functions, as Apple's NSObject is.
#include "check.h"
#include <objc/objc-internal.h>

static int zones, deaths;
static id watcher;

static id allocate_in(id self, UNUSED SEL _cmd, void *zone) {
    zones++;
    return _objc_rootAllocWithZone((Class)self, zone);
}

static void deallocate(METHOD) {
    CHECK(_objc_rootIsDeallocating(self) && !_objc_rootTryRetain(self));
    CHECK(!objc_loadWeakRetained(&watcher));
    id late = self;
    CHECK(!objc_initWeakOrNil(&late, self) && !late);
    CHECK(!objc_storeWeakOrNil(&late, self) && !late);
    deaths++;
    _objc_rootDealloc(self);
}

int main(void) {
    Class root = make_class(NULL, "Root");
    ADD_CLASS_METHOD(root, "alloc", _objc_rootAlloc, "@@:");
    ADD_CLASS_METHOD(root, "allocWithZone:", allocate_in, "@@:^v");
    ADD_METHOD(root, "init", _objc_rootInit, "@@:");
    ADD_METHOD(root, "retain", _objc_rootRetain, "@@:");
    ADD_METHOD(root, "release", _objc_rootRelease, "v@:");
    ADD_METHOD(root, "autorelease", _objc_rootAutorelease, "@@:");
    ADD_METHOD(root, "retainWeakReference", _objc_rootTryRetain, "B@:");
    ADD_METHOD(root, "dealloc", deallocate, "v@:");

    id object = objc_alloc_init(root);
    CHECK(zones == 1 && object_getClass(object) == root);
    CHECK(_objc_rootHash(object) == (uintptr_t)object && !_objc_rootZone(object));
    CHECK(objc_initWeakOrNil(&watcher, object) == object);
    void *pool = objc_autoreleasePoolPush();
    CHECK(objc_autorelease(objc_retain(object)) == object && objc_loadWeak(&watcher) == object);
    CHECK_EQUAL(_objc_rootRetainCount(object), 3);
    objc_autoreleasePoolPop(pool);
    CHECK(_objc_rootRetainCount(object) == 1 && !_objc_rootIsDeallocating(object));
    objc_release(object);
    CHECK(deaths == 1 && !watcher);

    object = _objc_rootRetain(objc_alloc(root));
    CHECK(objc_storeWeakOrNil(&watcher, object) == object);
    CHECK(!_objc_rootReleaseWasZero(object) && _objc_rootReleaseWasZero(object));
    CHECK_EQUAL(deaths, 1);
    SEND(void, object, "dealloc");
    CHECK(deaths == 2 && !watcher);

    CHECK(!_objc_rootReleaseWasZero((id)root) && _objc_rootRetainCount((id)root) == SIZE_MAX);
}
