// Hooks in each position, for the tests of what a hooked call leaves as it was.
//
// An arrangement has a letter for each hook: before, instead, after, or finally, which is after and
// always. The first has no hook, and so tests the test.
#ifndef ARRANGEMENTS_H
#define ARRANGEMENTS_H

#include "check.h"
#include <objc/aspects.h>

static const char *const arrangements[] = {"", "b", "a", "f", "baf", "i", "biiaf", NULL};

#define FOR_EACH_ARRANGEMENT(letters) \
    for (const char *const *each_ = arrangements, *letters; (letters = *each_); each_++)

static inline long count_of(const char *letters, char letter) {
    long count = 0;
    for (; *letters; letters++) count += *letters == letter;
    return count;
}

// The method runs on its caller's stack unless an instead hook calls it.
static inline bool is_in_place(const char *letters) { return !count_of(letters, 'i'); }

static inline unsigned options_of(char letter) {
    if (letter == 'b') return AspectPositionBefore;
    if (letter == 'i') return AspectPositionInstead;
    return letter == 'a' ? AspectPositionAfter : AspectOptionAlways;
}

static long handler_runs, hooks_released;

// How many handlers have run since this was last asked.
static inline long take_runs(void) { return __atomic_exchange_n(&handler_runs, 0, __ATOMIC_RELAXED); }

// Lets the call go on, at any position.
static inline void watch(aspect_info_t *info, UNUSED void *letter) {
    __atomic_add_fetch(&handler_runs, 1, __ATOMIC_RELAXED);
    aspect_invokeOriginal(info);
}

static inline void count_release(UNUSED void *letter) {
    __atomic_add_fetch(&hooks_released, 1, __ATOMIC_RELAXED);
}

struct hooks {
    long count;
    aspect_token_t tokens[8];
};

// The target is a class or an object. A handler's context points at its letter.
static inline struct hooks install(id target, const char *name, const char *letters,
                                   aspect_handler_t handler) {
    bool is_class = object_isClass(target);
    fprintf(stderr, "%s, hooks \"%s\" on the %s\n", name, letters, is_class ? "class" : "object");
    struct hooks hooks = {0, {0}};
    for (const char *letter = letters; *letter; letter++) {
        SEL sel = sel_registerName(name);
        unsigned options = options_of(*letter);
        void *context = (void *)letter;
        aspect_error_t error;
        aspect_token_t token =
            is_class
                ? aspect_hookClass((Class)target, sel, options, handler, context, count_release, &error)
                : aspect_hookObject(target, sel, options, handler, context, count_release, &error);
        if (!token) FAIL("%s", error.message);
        hooks.tokens[hooks.count++] = token;
    }
    return hooks;
}

// A hook is released at once only if every call of it has ended.
static inline void uninstall(struct hooks hooks) {
    hooks_released = 0;
    for (long i = 0; i < hooks.count; i++) CHECK(aspect_remove(hooks.tokens[i], NULL));
    CHECK_EQUAL(hooks_released, hooks.count);
}

// A send that does not look its selector up by name.
#define CALL(type, receiver, sel, ...)                                                     \
    ((type(*)(id, SEL __VA_OPT__(, TYPES_OF(__VA_ARGS__))))(void (*)(void))objc_msgSend)( \
        receiver, sel __VA_OPT__(, __VA_ARGS__))

// After a call, this keeps it from being a tail call.
#define KEEP_FRAME() __asm__ volatile("" ::: "memory")

#define OUTLINED __attribute__((noinline))

#endif
