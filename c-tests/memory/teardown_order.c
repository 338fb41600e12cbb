// Constructors run from the root down. Teardown is dealloc, destructors from the leaf up,
// associations, and last weak references.
#include "mortal.h"

static char steps[128];
static id owner, weak;
static bool leaf_fails;

static id construct_base(METHOD) { return strcat(steps, "+base "), self; }
static id construct_leaf(METHOD) { return strcat(steps, "+leaf "), leaf_fails ? nil : self; }
static void destruct_base(METHOD) { strcat(steps, "-base "); }

static void destruct_leaf(METHOD) {
    CHECK(self != owner || objc_getAssociatedObject(self, &owner));
    strcat(steps, "-leaf ");
}

static void dealloc_owner(METHOD) {
    objc_release(objc_retain(self)); // This must not begin a second dealloc.
    strcat(steps, "dealloc ");
    SEND_SUPER(void, "NSObject");
}

static void dealloc_value(METHOD) {
    CHECK(weak == owner && !objc_loadWeakRetained(&weak));
    strcat(steps, "value ");
    id late = new_mortal();
    objc_setAssociatedObject(owner, &weak, late, OBJC_ASSOCIATION_RETAIN);
    objc_release(late);
    SEND_SUPER(void, "NSObject");
}

#define CHECK_STEPS(expected) do { CHECK_TEXT(steps, expected); steps[0] = 0; } while (0)

int main(void) {
    Class base = make_class("NSObject", "Base"), value_class = make_class("NSObject", "Value");
    make_class("Base", "Between");
    Class leaf = make_class("Between", "Leaf");
    ADD_METHOD(base, ".cxx_construct", construct_base, "@@:");
    ADD_METHOD(leaf, ".cxx_construct", construct_leaf, "@@:");
    ADD_METHOD(base, ".cxx_destruct", destruct_base, "v@:");
    ADD_METHOD(leaf, ".cxx_destruct", destruct_leaf, "v@:");
    ADD_METHOD(leaf, "dealloc", dealloc_owner, "v@:");
    ADD_METHOD(value_class, "dealloc", dealloc_value, "v@:");

    owner = class_createInstance(leaf, 0);
    CHECK_STEPS("+base +leaf ");
    // A copy's bytes come from the original, so nothing is constructed in it.
    object_dispose(object_copy(owner, 0));
    CHECK_STEPS("-leaf -base ");

    id value = class_createInstance(value_class, 0);
    objc_setAssociatedObject(owner, &owner, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    objc_release(value);
    objc_initWeak(&weak, owner);
    objc_release(owner);
    CHECK_STEPS("dealloc -leaf -base value ");
    CHECK(!weak && deaths == 1);

    leaf_fails = true;
    CHECK(!class_createInstance(leaf, 0));
    CHECK_STEPS("+base +leaf -base ");
}
