// objrt_addProperty makes what @synthesize would, or nothing.
#include <objc/typed.h>

#include "check.h"

typedef struct { double values[40]; } Table;
OBJRT_STRUCT(Table, values);

static int deaths, destructions, sets;

static void dealloc(METHOD) { deaths++, object_dispose(self); }
static id copy(METHOD, UNUSED void *zone) { return class_createInstance(object_getClass(self), 0); }
static void destruct(METHOD) { destructions++; }
static void count(UNUSED aspect_info_t *info, UNUSED void *context) { sets++; }

static const char *attributes(Class cls, const char *name) {
    return property_getAttributes(class_getProperty(cls, name));
}

static Class make_holder(void) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Holder", 0);
    CHECK(OBJRT_ADD_METHOD(cls, ".cxx_destruct", destruct, void));
    CHECK(objrt_addProperty(cls, "flag", "c", OBJRT_PROPERTY_ASSIGN));
    CHECK(objrt_addProperty(cls, "owner", "@\"Value\"", OBJRT_PROPERTY_STRONG));
    CHECK(objrt_addProperty(cls, "title", "@", OBJRT_PROPERTY_COPY | OBJRT_PROPERTY_ATOMIC));
    CHECK(objrt_addProperty(cls, "parent", "@", OBJRT_PROPERTY_WEAK));
    CHECK(objrt_addProperty(cls, "fixed", "@", OBJRT_PROPERTY_STRONG | OBJRT_PROPERTY_READONLY));
    CHECK(objrt_addProperty(cls, "table", "{Table=[40d]}", OBJRT_PROPERTY_ATOMIC));
    CHECK(objrt_addProperty(cls, "ratio", "D", 0));
    objc_registerClassPair(cls);
    CHECK_TEXT(attributes(cls, "owner"), "T@\"Value\",&,N,V_owner");
    CHECK_TEXT(attributes(cls, "title"), "T@,C,V_title");
    CHECK_TEXT(attributes(cls, "parent"), "T@,W,N,V_parent");
    CHECK_TEXT(attributes(cls, "fixed"), "T@,R,&,N,V_fixed");
    CHECK(!class_respondsToSelector(cls, sel_registerName("setFixed:")));
    return cls;
}

static void refusals(Class registered) {
    CHECK(!objrt_addProperty(registered, "late", "q", 0));
    CHECK_ERROR("already registered");
    CHECK(!class_getProperty(registered, "late") && !class_respondsToSelector(registered, sel_registerName("late")));

    Class cls = objc_allocateClassPair(registered, "Refuser", 0);
    ADD_METHOD(cls, "setTaken:", destruct, "v@:q");
    class_addIvar(cls, "_used", 8, 3, "q");
    size_t size = class_getInstanceSize(cls);
    static const struct { const char *name, *type; unsigned flags; const char *reason; } WRONG[] = {
        {"taken", "q", 0, "already implemented"}, {"used", "@", OBJRT_PROPERTY_STRONG, "already has an ivar"},
        {"owner", "@", 0, "inherits"},            {"a:b", "q", 0, "identifier"},
        {"", "q", 0, "no name"},                  {"x", "v", 0, "has a size"},
        {"x", "qq", 0, "one type"},               {"x", "[2i]", 0, "array"},
        {"x", "q", OBJRT_PROPERTY_WEAK, "only an object"}, {"x", "q", 64, "unknown flags"},
        {"newName", "@", 0, "theirs to release"}, {"zone", "i", 0, "cannot be overridden"},
        {"x", "@", OBJRT_PROPERTY_STRONG | OBJRT_PROPERTY_WEAK, "only one"}};
    for (size_t i = 0; i < sizeof WRONG / sizeof *WRONG; i++) {
        CHECK(!objrt_addProperty(cls, WRONG[i].name, WRONG[i].type, WRONG[i].flags));
        CHECK_ERROR(WRONG[i].reason);
    }
    unsigned methods;
    free(class_copyMethodList(cls, &methods));
    CHECK(methods == 1 && !class_copyPropertyList(cls, NULL) && class_getInstanceSize(cls) == size);
    objc_disposeClassPair(cls);
}

static void narrow_values_share_a_word(void) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), "Narrow", 0);
    CHECK(objrt_addProperty(cls, "first", "i", 0) && objrt_addProperty(cls, "second", "i", 0));
    objc_registerClassPair(cls);
    id object = OBJRT_SEND(id, cls, "new");
    OBJRT_SEND(void, object, "setSecond:", 7);
    CHECK_EQUAL(*(int *)((char *)object + ivar_getOffset(class_getInstanceVariable(cls, "_second"))), 7);
    objc_release(object);
}

int main(void) {
    narrow_values_share_a_word();
    Class values = make_class("NSObject", "Value"), base = make_holder();
    OBJRT_ADD_METHOD(values, "dealloc", dealloc, void);
    OBJRT_ADD_METHOD(values, "copyWithZone:", copy, id, void *);
    refusals(base);
    Class cls = objc_allocateClassPair(base, "Subholder", 0);
    CHECK(objrt_addProperty(cls, "extra", "@", OBJRT_PROPERTY_STRONG | OBJRT_PROPERTY_ATOMIC));
    objc_registerClassPair(cls);
    CHECK(aspect_hookClass(cls, sel_registerName("setOwner:"), AspectPositionAfter, count, NULL, NULL, NULL));

    void *pool = objc_autoreleasePoolPush();
    id holder = OBJRT_SEND(id, cls, "new"), value = OBJRT_SEND(id, values, "new"), parent = OBJRT_SEND(id, values, "new");
    OBJRT_SEND(void, holder, "setFlag:", -2);
    OBJRT_SEND(void, holder, "setRatio:", 0.25L);
    OBJRT_SEND(void, holder, "setTable:", ((Table){.values[39] = 8}));
    OBJRT_SEND(void, holder, "setOwner:", value);
    OBJRT_SEND(void, holder, "setExtra:", value);
    OBJRT_SEND(void, holder, "setTitle:", value);
    OBJRT_SEND(void, holder, "setParent:", parent);
    object_setIvar(holder, class_getInstanceVariable(cls, "_fixed"), value);
    objc_release(value);

    id twin = object_copy(holder, 0);
    objc_release(holder);
    CHECK(deaths == 0 && destructions == 1 && sets == 1);
    CHECK(OBJRT_SEND(signed char, twin, "flag") == -2 && OBJRT_SEND(long double, twin, "ratio") == 0.25L);
    CHECK(OBJRT_SEND(Table, twin, "table").values[39] == 8);
    CHECK(OBJRT_SEND(id, twin, "owner") == value && OBJRT_SEND(id, twin, "extra") == value);
    CHECK(OBJRT_SEND(id, twin, "fixed") == value && OBJRT_SEND(id, twin, "parent") == parent);
    CHECK(OBJRT_SEND(id, twin, "title") && OBJRT_SEND(id, twin, "title") != value);
    objc_autoreleasePoolPop(pool);

    objc_release(parent);
    CHECK(deaths == 1 && !OBJRT_SEND(id, twin, "parent"));
    objc_release(twin);
    CHECK(deaths == 3 && destructions == 2);
}
