// A wildcard's handler does not run under a lock of the runtime's, nor does it for what is sent in
// turn from there. A hook that names its selector does, and may use the weak variable.
#include "trail.h"
#include <objc/accessors.h>

static Class counted;
static id weak;

NOTING_METHOD(audit)

static id retain(METHOD) {
    SEND(void, self, "audit");
    return ((id(*)(id, SEL))class_getMethodImplementation(class_getSuperclass(counted), _cmd))(self, _cmd);
}

static void copy_value(UNUSED void *to, const void *from) { SEND(void, *(id *)from, "audit"); }

// Autoreleasing asks `_isDeallocating`, with no lock held.
static void note_selector(aspect_info_t *info, UNUSED void *context) {
    SEL name = aspect_getSelector(info);
    if (name != SELECTOR("_isDeallocating")) note(sel_getName(name));
    aspect_invokeOriginal(info);
}

static void load(id expected) {
    id loaded = objc_loadWeakRetained(&weak);
    CHECK(loaded == expected);
    objc_release(loaded);
}

static void load_again(aspect_info_t *info, UNUSED void *context) {
    note("again");
    load(aspect_getInstance(info));
}

static void clear(UNUSED aspect_info_t *info, UNUSED void *context) { objc_storeWeak(&weak, nil); }

int main(void) {
    Class plain = make_class("NSObject", "Plain");
    counted = make_class("NSObject", "Counted");
    ADD_METHOD(counted, "retain", retain, "@@:");
    ADD_METHOD(counted, "audit", audit, "v@:");
    id object = SEND(id, plain, "new"), value = SEND(id, counted, "new");
    id holder = class_createInstance(plain, sizeof(id));
    ptrdiff_t offset = (char *)object_getIndexedIvars(holder) - (char *)holder;
    *(id *)object_getIndexedIvars(holder) = value;

    objc_initWeak(&weak, object);
    for (unsigned position = AFTER; position <= BEFORE; position++) {
        aspect_token_t token = aspect_hookMatching("*[* *]", position, note_selector, NULL, NULL, NULL);
        load(object);
        CHECK_TRAIL("");
        CHECK(SEND(BOOL, object, "_tryRetain"));
        CHECK_TRAIL("_tryRetain");
        objc_release(object);

        void *pool = objc_autoreleasePoolPush();
        CHECK(objc_getProperty(holder, NULL, offset, YES) == value);
        objc_autoreleasePoolPop(pool);
        CHECK_TRAIL("audit");
        objc_getCppObjectAtomic(&(id){nil}, &value, copy_value);
        CHECK_TRAIL("audit");
        CHECK_SEND(value, "audit", "audit audit");
        unhook(token);
    }

    aspect_token_t asked =
        hook_class(counted, "audit", BEFORE | ONCE | AspectOptionOutsideLocks, note_label, "outside");
    aspect_token_t named = hook_class(counted, "audit", BEFORE, note_label, "named");
    objc_getCppObjectAtomic(&(id){nil}, &value, copy_value);
    CHECK_TRAIL("named audit");
    CHECK_SEND(value, "audit", "outside named audit");
    CHECK(!aspect_isInstalled(asked));
    unhook(named);

    named = hook_class(plain, "retainWeakReference", BEFORE | AspectOptionNoReentry, load_again, NULL);
    load(object);
    CHECK_TRAIL("again");
    unhook(named);
    hook_class(plain, "retainWeakReference", BEFORE | ONCE, clear, NULL);
    load(object);
    load(nil);

    objc_release(holder);
    objc_release(value);
    objc_release(object);
}
