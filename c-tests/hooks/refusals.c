// Each error code, and that a refused hook leaves nothing behind.
#include "literal.h"
#include "trail.h"

static Class base, cls, leaf;
static aspect_error_t error;
static int releases;

NOTING_METHOD(body)

#define REFUSED(call, expected, part)                                         \
    do {                                                                      \
        error = (aspect_error_t){-1, ""};                                     \
        CHECK(!(call));                                                       \
        CHECK_EQUAL(error.code, expected);                                    \
        if (!strstr(error.message, part)) FAIL("refused: %s", error.message); \
        CHECK_ERROR(part);                                                    \
    } while (0)

static aspect_token_t on_class(Class target, const char *name, unsigned options) {
    SEL sel = name ? SELECTOR(name) : NULL;
    return aspect_hookClass(target, sel, options, do_nothing, &releases, count_release, &error);
}

static aspect_token_t on_object(id target, const char *name, unsigned options) {
    SEL sel = name ? SELECTOR(name) : NULL;
    return aspect_hookObject(target, sel, options, do_nothing, &releases, count_release, &error);
}

static void both_refuse(id object, const char *name, unsigned options, int code, const char *part) {
    REFUSED(on_class(cls, name, options), code, part);
    REFUSED(on_object(object, name, options), code, part);
}

static BOOL resolve(METHOD, SEL sel) {
    return sel == SELECTOR("lazy") && class_addMethod((Class)self, sel, (IMP)body, "v@:");
}

static void dealloc(METHOD) {
    REFUSED(on_object(self, "m", BEFORE), AspectErrorInvalidArgument, "deallocated");
    note("dealloc");
    send_super(self, _cmd, cls);
}

int main(void) {
    base = make_class("NSObject", "Base");
    cls = make_class("Base", "Thing");
    leaf = make_class("Thing", "Leaf");
    ADD_METHOD(base, "m", body, "v@:");
    ADD_METHOD(cls, "broken", body, "v@:{a=");
    ADD_METHOD(cls, "selfless", body, "v");
    ADD_METHOD(cls, "dealloc", dealloc, "v@:");
    ADD_CLASS_METHOD(cls, "resolveInstanceMethod:", resolve, "c@::");
    id object = SEND(id, cls, "new");
    SEL m = SELECTOR("m");

    const char *blacklist[] = {"retain", "release", "autorelease", "forwardInvocation:"};
    for (int i = 0; i < 4; i++) {
        both_refuse(object, blacklist[i], BEFORE, AspectErrorSelectorBlacklisted, blacklist[i]);
    }
    both_refuse(object, "absent", AFTER, AspectErrorDoesNotRespondToSelector, "-[Thing absent]");
    both_refuse(object, "dealloc", AFTER, AspectErrorSelectorDeallocPosition, "dealloc");
    both_refuse(object, "dealloc", INSTEAD, AspectErrorSelectorDeallocPosition, "dealloc");
    both_refuse(object, "broken", AFTER, AspectErrorUnsupportedSignature, "broken");
    both_refuse(object, "selfless", AFTER, AspectErrorUnsupportedSignature, "selfless");
    both_refuse(object, NULL, AFTER, AspectErrorInvalidArgument, "selector");
    unsigned bad_options[] = {3, 4, 7, 32, 1u << 31};
    for (int i = 0; i < 5; i++) {
        both_refuse(object, "m", bad_options[i], AspectErrorInvalidArgument, "options");
    }
    REFUSED(on_class(Nil, "m", AFTER), AspectErrorInvalidArgument, "target");
    REFUSED(on_object(nil, "m", AFTER), AspectErrorInvalidArgument, "target");
    REFUSED(on_object((id)0x14, "hash", AFTER), AspectErrorInvalidArgument, "tagged");
    REFUSED(aspect_hookClass(cls, m, AFTER, NULL, NULL, NULL, &error), AspectErrorInvalidArgument,
            "handler");
    CHECK(!aspect_hookClass(Nil, m, AFTER, do_nothing, NULL, NULL, NULL));

    REFUSED(aspect_hookClassWithBlock(cls, m, AFTER, nil, &error), AspectErrorInvalidArgument,
            "block");
    id block = BLOCK(body, "v@?@q", NULL);
    REFUSED(aspect_hookObjectWithBlock(object, m, AFTER, block, &error),
            AspectErrorIncompatibleBlockSignature, "v@?@q");
    ((Literal *)block)->flags &= ~LITERAL_HAS_SIGNATURE;
    REFUSED(aspect_hookClassWithBlock(cls, m, AFTER, block, &error),
            AspectErrorMissingBlockSignature, "signature");

    CHECK(!objc_lookUpClass("Thing_Aspects_"));
    make_class("NSObject", "Thing_Aspects_");
    REFUSED(on_object(object, "m", AFTER), AspectErrorFailedToAllocateClassPair, "Thing_Aspects_");

    char long_name[600] = {0};
    memset(long_name, 'x', sizeof long_name - 1);
    both_refuse(object, long_name, AFTER, AspectErrorDoesNotRespondToSelector, "xxx");
    CHECK_EQUAL(strlen(error.message), sizeof error.message - 1);

    // Nothing so far has marked the hierarchy, and nor do these refusals.
    aspect_token_t token = hook_class(base, "m", AFTER, do_nothing, NULL);
    REFUSED(on_class(leaf, "m", AFTER), AspectErrorSelectorAlreadyHookedInClassHierarchy, "Base");
    unhook(hook_class(base, "m", BEFORE, do_nothing, NULL));
    unhook(token);
    token = hook_class(leaf, "m", AFTER, do_nothing, NULL);
    REFUSED(on_class(base, "m", AFTER), AspectErrorSelectorAlreadyHookedInClassHierarchy, "Leaf");
    REFUSED(aspect_hookClassWithBlock(cls, m, AFTER, BLOCK(body, "v@?", NULL), &error),
            AspectErrorSelectorAlreadyHookedInClassHierarchy, "Leaf");
    unhook(token);
    unhook(hook_class(cls, "m", AFTER, do_nothing, NULL));

    aspect_token_t gone[] = {token, 0, ~0ull};
    for (int i = 0; i < 3; i++) {
        REFUSED(aspect_remove(gone[i], &error), AspectErrorRemoveObjectAlreadyDeallocated, "gone");
    }

    CHECK(object_getClass(object) == cls);
    CHECK(!aspect_copyClassHookList(cls, NULL) && !aspect_copyObjectHookList(object, NULL));
    hook_class(cls, "lazy", BEFORE, note_label, "resolved");
    CHECK_SEND(object, "lazy", "resolved body");
    objc_release(object);
    CHECK_TRAIL("dealloc");
    CHECK_EQUAL(releases, 0);
    CHECK_EQUAL(literal_copies, 0);
}
