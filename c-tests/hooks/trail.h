// What the hook tests share: a trail of what ran, hooks that write to it, and an observer.
#ifndef TRAIL_H
#define TRAIL_H

#include "check.h"
#include <objc/aspects.h>
#include <objc/invocation.h>

enum {
    BEFORE = AspectPositionBefore,
    INSTEAD = AspectPositionInstead,
    AFTER = AspectPositionAfter,
    ONCE = AspectOptionAutomaticRemoval,
    HIERARCHY = AspectOptionAllowHierarchy,
};

#define SELECTOR(name) sel_registerName(name)

static char trail[1024];

static inline void note(const char *word) {
    CHECK(strlen(trail) + strlen(word) + 2 <= sizeof trail);
    if (*trail) strcat(trail, " ");
    strcat(trail, word);
}

// Checks what has run since the last such check.
#define CHECK_TRAIL(expected)        \
    do {                             \
        CHECK_TEXT(trail, expected); \
        *trail = 0;                  \
    } while (0)

#define CHECK_SEND(receiver, name, expected) \
    do {                                     \
        SEND(void, receiver, name);          \
        CHECK_TRAIL(expected);               \
    } while (0)

// Defines a method of type "v@:" that notes its own name.
#define NOTING_METHOD(name) \
    static void name(METHOD) { note(#name); }

static inline void send_super(id self, SEL sel, Class owner) {
    struct objc_super above = {self, class_getSuperclass(owner)};
    ((void (*)(struct objc_super *, SEL))objc_msgSendSuper)(&above, sel);
}

// Notes its label and lets the call go on, at any position.
static inline void note_label(aspect_info_t *info, void *label) {
    note(label);
    aspect_invokeOriginal(info);
}

static inline void do_nothing(UNUSED aspect_info_t *info, UNUSED void *context) {}

static inline void count_release(void *count) { ++*(int *)count; }

static inline aspect_token_t hook_class(Class cls, const char *name, unsigned options,
                                        aspect_handler_t handler, void *context) {
    aspect_error_t error;
    aspect_token_t token =
        aspect_hookClass(cls, SELECTOR(name), options, handler, context, NULL, &error);
    if (!token) FAIL("%s", error.message);
    return token;
}

static inline aspect_token_t hook_object(id object, const char *name, unsigned options,
                                         aspect_handler_t handler, void *context) {
    aspect_error_t error;
    aspect_token_t token =
        aspect_hookObject(object, SELECTOR(name), options, handler, context, NULL, &error);
    if (!token) FAIL("%s", error.message);
    return token;
}

static inline void unhook(aspect_token_t token) {
    CHECK(aspect_remove(token, NULL));
    CHECK(!aspect_isInstalled(token));
}

static inline Class class_before_observing(METHOD) {
    Class cls = class_getSuperclass(object_getClass(self));
    return strstr(class_getName(cls), "_Aspects_") ? class_getSuperclass(cls) : cls;
}

static inline void notifying_setter(METHOD) {
    note("notified");
    Class observed = class_getSuperclass(object_getClass(self));
    ((void (*)(id, SEL))class_getMethodImplementation(observed, _cmd))(self, _cmd);
}

// Does what key-value observing does, for a setter of type "v@:". Returns the new subclass.
static inline Class observe(id object, const char *setter) {
    static int made;
    char name[32];
    snprintf(name, sizeof name, "Observed%d", ++made);
    Class subclass = make_class(object_getClassName(object), name);
    ADD_METHOD(subclass, "class", class_before_observing, "#@:");
    ADD_METHOD(subclass, setter, notifying_setter, "v@:");
    object_setClass(object, subclass);
    return subclass;
}

#endif
