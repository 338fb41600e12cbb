// The code that an object's death runs may dispose of its class. The rest of the death can still use
// that class, which loses its name at once and is freed afterwards.
#include "check.h"
#include <objc/aspects.h>
#include <objc/objc-gnustep.h>

static Class base, leaf, kept;
static char died_as[16];
static int destructed, dealloc_calls, released;

static Class watch(UNUSED id object, Class from, Class to, UNUSED void *context) {
    if (to || !strcmp(class_getName(from), "NSObject")) return Nil;
    CHECK_TEXT(class_getName(class_getSuperclass(from)), "Base");
    strcpy(died_as, class_getName(from));
    return kept;
}

static void dispose_of_both(void) {
    objc_disposeClassPair(leaf), objc_disposeClassPair(base);
    CHECK(!objc_lookUpClass("Leaf") && !objc_lookUpClass("Base"));
}

static void destruct_base(METHOD) { destructed++; }
static void disposing_method(METHOD) { dispose_of_both(); }
static void disposing_callback(UNUSED void *context) { dispose_of_both(); }
static void count_release(UNUSED void *context) { released++; }
static void count_call(UNUSED aspect_info_t *info, UNUSED void *context) { dealloc_calls++; }
static void nothing(METHOD) {}

static void make_classes(void) {
    base = make_class("NSObject", "Base"), leaf = make_class("Base", "Leaf");
    ADD_METHOD(base, ".cxx_destruct", destruct_base, "v@:");
    ADD_METHOD(base, "work", nothing, "v@:");
}

static void give_own_method(id object, const char *name, void (*method)(id, SEL)) {
    CHECK(object_addMethod_np(object, sel_registerName(name), (IMP)method, "v@:"));
}

enum { BY_ASSOCIATION, BY_DESTRUCTOR, BY_HOOK, TRIGGERS };
enum { OWN_METHOD = 1, HOOKED = 2, IN_PLACE = 4, KEPT = 8, VARIANTS = 16 };

static void die(int trigger, int variant, Class corpse) {
    static long memory[TRIGGERS][VARIANTS][2] __attribute__((aligned(16)));
    static id corpses[TRIGGERS][VARIANTS];
    make_classes();
    if (trigger == BY_DESTRUCTOR) ADD_METHOD(leaf, ".cxx_destruct", disposing_method, "v@:");
    id object = variant & IN_PLACE ? objc_constructInstance(leaf, memory[trigger][variant])
                                   : class_createInstance(leaf, 0);
    if (variant & OWN_METHOD) give_own_method(object, "own", nothing);
    if (variant & HOOKED)
        CHECK(aspect_hookObject(object, sel_registerName("dealloc"), AspectPositionBefore, count_call, NULL,
                                count_release, NULL));
    if (trigger == BY_HOOK)
        CHECK(aspect_hookObject(object, sel_registerName("work"), AspectPositionAfter, count_call, NULL,
                                disposing_callback, NULL));
    if (trigger == BY_ASSOCIATION) {
        id value = class_createInstance(objc_getClass("NSObject"), 0);
        give_own_method(value, ".cxx_destruct", disposing_method);
        objc_setAssociatedObject(object, &base, value, OBJC_ASSOCIATION_RETAIN);
        objc_release(value);
    }
    id weak, weak_class;
    objc_initWeak(&weak, object), objc_initWeak(&weak_class, (id)base);

    destructed = dealloc_calls = released = *died_as = 0;
    kept = variant & KEPT ? corpse : Nil;
    corpses[trigger][variant] = kept ? object : nil;
    variant & IN_PLACE ? (void)objc_destructInstance(object) : objc_release(object);
    CHECK_TEXT(died_as, "Leaf");
    CHECK(destructed == 1 && !weak && !weak_class && !objc_lookUpClass("Base"));
    CHECK_EQUAL(released, !!(variant & HOOKED));
    CHECK_EQUAL(dealloc_calls, (variant & (HOOKED | IN_PLACE)) == HOOKED);
    if (kept && !(variant & IN_PLACE)) CHECK(object_getClass(corpses[trigger][variant]) == corpse);
}

int main(void) {
    Class corpse = make_class(NULL, "Corpse");
    CHECK(objrt_watchObjects(watch, NULL));
    for (int trigger = 0; trigger < TRIGGERS; trigger++)
        for (int variant = 0; variant < VARIANTS; variant++) die(trigger, variant, corpse);
    kept = Nil;

    // Memory that outlives its object does not point at the class that the object had to itself.
    static _Alignas(16) long memory[2];
    make_classes();
    id object = objc_constructInstance(leaf, memory);
    give_own_method(object, "own", nothing);
    objc_destructInstance(object);
    CHECK(*(Class *)object == leaf);

    // An object that ended unannounced is not reported with a class that has gone since.
    memory[0] = 0, objc_constructInstance(leaf, memory);
    dispose_of_both();
    memory[0] = *died_as = 0, objc_constructInstance(objc_getClass("NSObject"), memory);
    CHECK_TEXT(died_as, "");
}
