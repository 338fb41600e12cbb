// libobjc2's look-ups, its typed selectors, and its hooks for messages that have no method.
#include "hooks/trail.h"
#include <objc/objc-gnustep.h>
#include <stdarg.h>

NOTING_METHOD(first)
NOTING_METHOD(second)

static id real;

static long sum(METHOD, int count, ...) {
    va_list numbers;
    va_start(numbers, count);
    long total = 0;
    while (count--) total += va_arg(numbers, int);
    va_end(numbers);
    return self == real ? total : -1;
}

static id to_real(UNUSED id receiver, SEL sel) { return sel == SELECTOR("sum:") ? real : nil; }
static id to_itself(id receiver, UNUSED SEL sel) { return receiver; }

static struct objc_slot *forward_in_slot(UNUSED id receiver, UNUSED SEL sel) {
    static struct objc_slot slot = {.method = (IMP)second};
    return &slot;
}

static void call(IMP imp, const char *expected) {
    ((void (*)(id, SEL))imp)(real, SELECTOR("m"));
    CHECK_TRAIL(expected);
}

static void check_slots(Class base, Class cls) {
    SEL m = SELECTOR("m");
    struct objc_slot *slot = objc_get_slot(cls, m);
    CHECK(slot->method == (IMP)first && slot->owner == base && !strcmp(slot->types, "v@:"));
    CHECK(!objc_get_slot(cls, SELECTOR("absent")) && !objc_get_slot2(cls, SELECTOR("absent"), NULL));

    uint64_t version;
    struct objc_slot2 *cached = objc_get_slot2(cls, m, &version);
    Method method = (Method)cached;
    CHECK(cached->method == (IMP)first && version == objc_method_cache_version);
    CHECK(method_getImplementation(method) == (IMP)first && method_getName(method) == m);
    CHECK_TEXT(method_getTypeEncoding(method), "v@:");

    // Each way of changing what a send runs.
    for (int step = 0; step < 4; step++) {
        if (step == 0) method_setImplementation(method, (IMP)second);
        if (step == 1) ADD_METHOD(cls, "m", first, "v@:");
        if (step == 2) hook_class(cls, "m", BEFORE, note_label, "hook");
        if (step == 3) CHECK(class_setSuperclass(cls, objc_getClass("NSObject")));
        CHECK(version != objc_method_cache_version);
        cached = objc_slot_lookup_version(&real, m, &version);
        CHECK(version == objc_method_cache_version);
        call(cached->method, step == 0 ? "second" : step == 1 ? "first" : "hook first");
    }
}

static void check_forwarding(Class cls) {
    typedef long (*Sum)(id, SEL, int, ...);
    SEL name = SELECTOR("sum:");
    ADD_METHOD(cls, "sum:", sum, "q@:i");
    id proxy = SEND(id, objc_getClass("NSObject"), "new"), receiver = proxy;
    CHECK(!objc_proxy_lookup(proxy, name));
    objc_proxy_lookup = to_real;
    CHECK_EQUAL(((Sum)objc_msgSend)(proxy, name, 7, 1, 2, 3, 4, 5, 6, 7), 28);
    CHECK_EQUAL(((Sum)objc_msg_lookup(proxy, name))(proxy, name, 7, 1, 2, 3, 4, 5, 6, 7), 28);
    CHECK(objc_msg_lookup2(&receiver, name) == (IMP)sum && receiver == real);
    uint64_t version = 1;
    receiver = proxy;
    CHECK(objc_slot_lookup_version(&receiver, name, &version)->method == (IMP)sum && !version);
    objc_release(proxy);

    id bare = class_createInstance(make_class(NULL, "Bare"), 0);
    objc_proxy_lookup = to_itself;
    __objc_msg_forward3 = forward_in_slot;
    CHECK_SEND(bare, "absent", "second");
    object_dispose(bare);
}

static void check_typed_selectors(Class cls) {
    SEL typed = method_getTypedSelector_np(class_getInstanceMethod(cls, SELECTOR("sum:")));
    CHECK(sel_isEqual(typed, SELECTOR("sum:")) && !sel_getType_np(SELECTOR("sum:")));
    CHECK_TEXT(sel_getType_np(typed), "q@:i");
    SEL other = sel_registerTypedName_np("sum:", "d@:i"), found[2] = {0};
    const char *types[2] = {0};
    CHECK(sel_copyTypes_np("sum:", NULL, 0) == 2 && sel_copyTypes_np("unheard of", types, 2) == 0);
    CHECK(sel_copyTypes_np("sum:", types, 1) == 2 && !strcmp(types[0], "q@:i") && !types[1]);
    CHECK(sel_copyTypedSelectors_np("sum:", found, 2) == 2 && found[0] == typed && found[1] == other);
}

int main(void) {
    Class base = make_class("NSObject", "Base"), cls = make_class("Base", "Thing");
    ADD_METHOD(base, "m", first, "v@:");
    real = SEND(id, cls, "new");
    check_slots(base, cls);
    check_forwarding(cls);
    check_typed_selectors(cls);
    objc_release(real);
}
