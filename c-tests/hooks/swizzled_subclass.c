// A subclass that inherits a hooked method is swizzled, by each recipe and in every order. The
// swizzle, the method and the hook each run once.
#include "trail.h"

enum { ADD_OR_EXCHANGE, COPY_THEN_EXCHANGE, KEPT_IMP, FOUND_AT_EACH_CALL, ALIAS_LAST,
       FORWARDED, CALLS_SUPER, RECIPES };
enum { ON_BASE, ON_MIDDLE, BY_PATTERN, WITH_OVERRIDES, HOOK_KINDS };

static int recipe;
static Class base, middle, leaf;
static IMP original;

NOTING_METHOD(body)

static Method method(Class cls, const char *name) { return class_getInstanceMethod(cls, SELECTOR(name)); }
static IMP own_imp(Class cls, const char *name) { return method_getImplementation(method(cls, name)); }

static void swizzled(METHOD) {
    note("swizzled");
    if (recipe == CALLS_SUPER) {
        send_super(self, _cmd, leaf);
    } else if (recipe == FOUND_AT_EACH_CALL) {
        ((void (*)(id, SEL))own_imp(middle, "m"))(self, _cmd);
    } else if (recipe == KEPT_IMP) {
        ((void (*)(id, SEL))original)(self, _cmd);
    } else {
        SEND(void, self, "alias");
    }
}

static void forward_invocation(METHOD, UNUSED id invocation) { swizzled(self, _cmd); }

static void swizzle(void) {
    IMP replacement = recipe == FORWARDED ? (IMP)_objc_msgForward : (IMP)swizzled;
    if (recipe == ADD_OR_EXCHANGE || recipe == ALIAS_LAST) {
        Method old = method(recipe == ALIAS_LAST ? base : leaf, "m");
        ADD_METHOD(leaf, "m", replacement, "v@:");
        class_replaceMethod(leaf, SELECTOR("alias"), original = method_getImplementation(old), "v@:");
    } else if (recipe == COPY_THEN_EXCHANGE) {
        ADD_METHOD(leaf, "m", original = own_imp(leaf, "m"), "v@:");
        ADD_METHOD(leaf, "alias", replacement, "v@:");
        method_exchangeImplementations(method(leaf, "m"), method(leaf, "alias"));
    } else {
        if (recipe == FOUND_AT_EACH_CALL) {
            CHECK(method(leaf, "m"));
            original = (IMP)body;
        } else {
            original = own_imp(base, "m");
        }
        if (recipe == FORWARDED) ADD_METHOD(leaf, "alias", original, "v@:");
        CHECK(!class_replaceMethod(leaf, SELECTOR("m"), replacement, "v@:"));
    }
}

static Class new_side(Class superclass, bool is_meta) {
    static int made;
    char name[32];
    snprintf(name, sizeof name, "Level%d", ++made);
    Class cls = make_class(class_getName(superclass), name);
    return is_meta ? object_getClass((id)cls) : cls;
}

static id receiver_of(Class side) {
    return class_isMetaClass(side) ? (id)objc_getClass(class_getName(side)) : SEND(id, side, "new");
}

static aspect_token_t hook(int kind) {
    if (kind != BY_PATTERN) {
        unsigned options = kind == WITH_OVERRIDES ? INSTEAD | AspectOptionOverrides : INSTEAD;
        return hook_class(kind == ON_MIDDLE ? middle : base, "m", options, note_label, "hook");
    }
    return aspect_hookMatching("*[Level* m]", INSTEAD, note_label, "hook", NULL, NULL);
}

static void try_order(const char *order, int kind, bool is_meta, bool has_own_hook) {
    base = new_side(objc_getClass("NSObject"), is_meta);
    middle = new_side(base, is_meta), leaf = new_side(middle, is_meta);
    ADD_METHOD(base, "m", body, "v@:");
    ADD_METHOD(base, "forwardInvocation:", forward_invocation, "v@:@");
    id plain = receiver_of(middle), object = receiver_of(new_side(leaf, is_meta));
    if (has_own_hook) hook_object(object, "m", AFTER, note_label, "own");

    aspect_token_t token = 0;
    bool is_swizzled = false;
    for (const char *step = order; *step; step++) {
        if (*step == 's' && (is_swizzled = !is_swizzled)) {
            swizzle();
        } else if (*step == 's') {
            class_replaceMethod(leaf, SELECTOR("m"), original, "v@:");
        } else if (token) {
            unhook(token);
            token = 0;
        } else {
            token = hook(kind);
        }
        char expected[64];
        snprintf(expected, sizeof expected, "%s%sbody%s", token ? "hook " : "",
                 is_swizzled ? "swizzled " : "", has_own_hook ? " own" : "");
        CHECK_SEND(object, "m", expected);
        ((void (*)(id, SEL))objc_msg_lookup(object, SELECTOR("m")))(object, SELECTOR("m"));
        CHECK_TRAIL(expected);
        CHECK_SEND(plain, "m", token ? "hook body" : "body");
    }
    objc_release(plain);
    objc_release(object);
}

static IMP originals[2];
static void upper(METHOD) { note("upper"), ((void (*)(id, SEL))originals[0])(self, _cmd); }
static void lower(METHOD) { note("lower"), ((void (*)(id, SEL))originals[1])(self, _cmd); }
static void override(METHOD) { note("override"), send_super(self, _cmd, objc_getClass("Sibling")); }

static void several_levels(void) {
    Class top = make_class("NSObject", "Top"), high = make_class("Top", "High");
    Class low = make_class("High", "Low"), sibling = make_class("Top", "Sibling");
    ADD_METHOD(top, "n", body, "v@:");
    ADD_METHOD(sibling, "n", override, "v@:");
    hook_class(top, "n", BEFORE, note_label, "top");
    originals[0] = own_imp(high, "n");
    ADD_METHOD(high, "n", upper, "v@:");
    originals[1] = own_imp(low, "n");
    ADD_METHOD(low, "n", lower, "v@:");
    id object = SEND(id, low, "new"), other = SEND(id, sibling, "new");
    CHECK_SEND(object, "n", "top lower upper body");
    aspect_token_t token = hook_class(high, "n", BEFORE | HIERARCHY, note_label, "high");
    CHECK_SEND(object, "n", "top high lower upper body");
    aspect_setEnabled(token, false);
    CHECK_SEND(object, "n", "top lower upper body");

    // An ordinary override still reaches the hook through `super` alone.
    CHECK_SEND(other, "n", "override top body");

    // An original that was looked up with its hooks does not run them again.
    Class late = make_class("Top", "Late");
    originals[0] = class_getMethodImplementation(late, SELECTOR("n"));
    ADD_METHOD(late, "n", upper, "v@:");
    object_setClass(other, late);
    CHECK_SEND(other, "n", "top upper body");
    objc_release(object);
    objc_release(other);
}

int main(void) {
    const char *orders[] = {"hhss", "hshs", "hssh", "shhs", "shsh", "sshh"};
    for (recipe = 0; recipe < RECIPES; recipe++) {
        for (int run = 0; run < 6 * HOOK_KINDS * 4; run++) {
            try_order(orders[run % 6], run / 6 % HOOK_KINDS, run / 6 / HOOK_KINDS & 1, run / 6 / HOOK_KINDS & 2);
        }
    }
    several_levels();
}
