// NSObject allocates, introspects, performs and copies as Apple's does.
#include "check.h"

static id second(METHOD, UNUSED id a, id b) { return b; }
static id copy_with_zone(METHOD, UNUSED void *zone) { return object_copy(self, 0); }

int main(void) {
    void *pool = objc_autoreleasePoolPush();
    Class root = objc_getClass("NSObject"), cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "first:second:", second, "@@:@@");
    ADD_METHOD(cls, "copyWithZone:", copy_with_zone, "@@:^v");
    ADD_METHOD(cls, "mutableCopyWithZone:", copy_with_zone, "@@:^v");
    SEL sel = sel_registerName("first:second:");
    id thing = SEND(id, SEND(id, cls, "alloc"), "init"), other = SEND(id, root, "new");

    CHECK(!class_getSuperclass(root) && class_getInstanceSize(root) == sizeof(Class));
    CHECK(SEND(Class, thing, "class") == cls && SEND(Class, cls, "class") == cls);
    CHECK(SEND(Class, thing, "superclass") == root && SEND(Class, cls, "superclass") == root);
    CHECK(!SEND(Class, root, "superclass") && !SEND(BOOL, thing, "isProxy"));
    CHECK(SEND(BOOL, thing, "isEqual:", thing) && !SEND(BOOL, thing, "isEqual:", other));
    CHECK(SEND(size_t, thing, "hash") == (size_t)thing);
    CHECK(SEND(BOOL, thing, "isKindOfClass:", root) && !SEND(BOOL, other, "isKindOfClass:", cls));
    CHECK(SEND(BOOL, cls, "isKindOfClass:", root) && !SEND(BOOL, cls, "isKindOfClass:", cls));
    CHECK(SEND(BOOL, thing, "isMemberOfClass:", cls));
    CHECK(!SEND(BOOL, thing, "isMemberOfClass:", root));
    CHECK(SEND(BOOL, cls, "isSubclassOfClass:", cls));
    CHECK(!SEND(BOOL, root, "isSubclassOfClass:", cls));
    CHECK(SEND(BOOL, thing, "respondsToSelector:", sel));
    CHECK(!SEND(BOOL, cls, "respondsToSelector:", sel));
    CHECK(SEND(BOOL, cls, "instancesRespondToSelector:", sel));
    CHECK(SEND(IMP, thing, "methodForSelector:", sel) == (IMP)second);
    CHECK(SEND(IMP, cls, "instanceMethodForSelector:", sel) == (IMP)second);
    CHECK(SEND(BOOL, thing, "conformsToProtocol:", objc_getProtocol("NSObject")));
    CHECK(SEND(BOOL, cls, "conformsToProtocol:", objc_getProtocol("NSObject")));

    CHECK(SEND(id, thing, "performSelector:", sel_registerName("self")) == thing);
    CHECK(SEND(id, cls, "performSelector:withObject:", sel_getUid("copyWithZone:"), other) ==
          (id)cls);
    CHECK(SEND(id, thing, "performSelector:withObject:withObject:", sel, thing, other) == other);

    id copy = objc_autorelease(SEND(id, thing, "copy"));
    CHECK(copy != thing && object_getClass(copy) == cls);
    copy = objc_autorelease(SEND(id, thing, "mutableCopy"));
    CHECK(copy != thing && object_getClass(copy) == cls);

    char expected[64];
    snprintf(expected, sizeof expected, "<Thing: %p>", (void *)thing);
    CHECK_TEXT(SEND(char *, SEND(id, thing, "description"), "UTF8String"), expected);
    CHECK_TEXT(SEND(char *, SEND(id, cls, "description"), "UTF8String"), "Thing");
    SEND(void, thing, "release");
    SEND(id, other, "autorelease");
    objc_autoreleasePoolPop(pool);
}
