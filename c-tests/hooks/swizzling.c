// Hook, swizzle, unhook, unswizzle, in every order: exactly what is installed runs, once.
#include "trail.h"

enum { EXCHANGE, SET_IMP, REPLACE_KEEPING_LOOKUP, WAYS };

static int way;
static IMP original;

NOTING_METHOD(body)

static void swizzled(METHOD) {
    note("swizzled");
    if (way == EXCHANGE) {
        SEND(void, self, "alias");
    } else {
        ((void (*)(id, SEL))original)(self, _cmd);
    }
}

static void toggle_swizzle(Class cls, id object, bool on) {
    Method method = class_getInstanceMethod(cls, SELECTOR("m"));
    if (way == EXCHANGE) {
        method_exchangeImplementations(method, class_getInstanceMethod(cls, SELECTOR("alias")));
    } else if (way == SET_IMP) {
        original = method_setImplementation(method, on ? (IMP)swizzled : original);
    } else {
        if (on) original = class_getMethodImplementation(object_getClass(object), SELECTOR("m"));
        class_replaceMethod(cls, SELECTOR("m"), on ? (IMP)swizzled : original, "v@:");
    }
}

int main(void) {
    Class cls = make_class("NSObject", "Thing"), derived = make_class("Thing", "Derived");
    ADD_METHOD(cls, "m", body, "v@:");
    ADD_METHOD(cls, "alias", swizzled, "v@:");
    id object = SEND(id, derived, "new");
    const char *orders[] = {"hhss", "hshs", "hssh", "shhs", "shsh", "sshh"};
    const char *trails[] = {"body", "hook body", "swizzled body", "hook swizzled body"};

    for (int run = 0; run < WAYS * 3 * 6; run++) {
        int target = run / 6 % 3;
        aspect_token_t token = 0;
        bool is_swizzled = false;
        way = run / 18;
        for (const char *step = orders[run % 6]; *step; step++) {
            if (*step == 's') {
                toggle_swizzle(cls, object, is_swizzled = !is_swizzled);
            } else if (token) {
                unhook(token);
                token = 0;
            } else if (target == 2) {
                token = hook_object(object, "m", BEFORE, note_label, "hook");
            } else {
                token = hook_class(target ? derived : cls, "m", BEFORE, note_label, "hook");
            }
            CHECK_SEND(object, "m", trails[2 * is_swizzled + !!token]);
        }
        CHECK(method_getImplementation(class_getInstanceMethod(cls, SELECTOR("m"))) == (IMP)body);
    }
    objc_release(object);
}
