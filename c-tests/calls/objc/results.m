// A result that a handler sets is treated as ARC treats a returned value. The caller owns it if the
// selector's family says so, and the pool does if not. Nothing leaks, and nothing is freed early.
#import "counted.h"

enum { THROWN = -1, NOTHING, METHODS, HANDLERS, CACHED, REDIRECTED };

static Counted *cached;
static id other_factory;

static id owned(id self, UNUSED SEL _cmd) {
    return new_counted(self == other_factory ? REDIRECTED : METHODS);
}

static id unowned(id self, SEL _cmd) { return [owned(self, _cmd) autorelease]; }

static void set_new(aspect_info_t *info, UNUSED void *letter) {
    id result = new_counted(HANDLERS);
    aspect_setReturnValue(info, &result);
    [result release];
}

static void set_pooled(aspect_info_t *info, UNUSED void *letter) {
    @autoreleasepool {
        id result = [new_counted(HANDLERS) autorelease];
        [(NSInvocation *)aspect_getInvocation(info) setReturnValue:&result];
    }
}

static void set_cached(aspect_info_t *info, UNUSED void *letter) {
    aspect_setReturnValue(info, &cached);
}

static void set_nil(aspect_info_t *info, UNUSED void *letter) {
    aspect_setReturnValue(info, &(id){nil});
}

static void set_same(aspect_info_t *info, UNUSED void *letter) {
    id result;
    aspect_getReturnValue(info, &result);
    aspect_setReturnValue(info, &result);
}

static void invoke_in_a_pool(aspect_info_t *info, UNUSED void *letter) {
    @autoreleasepool {
        aspect_invokeOriginal(info);
        set_same(info, letter);
    }
}

static void retain_invocation(aspect_info_t *info, UNUSED void *letter) {
    [(NSInvocation *)aspect_getInvocation(info) retainArguments];
}

static void redirect(aspect_info_t *info, UNUSED void *letter) {
    CHECK(aspect_setArgument(info, 0, &other_factory));
}

static void throw(UNUSED aspect_info_t *info, UNUSED void *letter) { @throw cached; }

// Each hook of a case takes all its steps.
static const struct {
    const char *letters;
    aspect_handler_t steps[3];
    long expected;
} cases[] = {
    {"", {0}, METHODS},
    {"biiaf", {watch}, METHODS},
    {"i", {0}, NOTHING},
    {"i", {set_new}, HANDLERS},
    {"i", {set_pooled}, HANDLERS},
    {"i", {set_cached}, CACHED},
    {"i", {set_cached, set_new}, HANDLERS},
    {"i", {set_new, set_cached, set_cached}, CACHED},
    {"i", {set_new, watch}, METHODS},
    {"i", {watch, set_new}, HANDLERS},
    {"ii", {watch, watch}, METHODS},
    {"i", {invoke_in_a_pool}, METHODS},
    {"i", {retain_invocation, watch, set_new}, HANDLERS},
    {"i", {watch, redirect, watch}, REDIRECTED},
    {"i", {watch, throw}, THROWN},
    {"i", {set_new, throw}, THROWN},
    {"b", {set_new}, METHODS},
    {"b", {set_new, throw}, THROWN},
    {"ba", {redirect}, REDIRECTED},
    {"a", {set_same}, METHODS},
    {"a", {set_nil}, NOTHING},
    {"a", {set_cached}, CACHED},
    {"aaf", {set_new}, HANDLERS},
    {"a", {retain_invocation, set_pooled}, HANDLERS},
    {"a", {throw}, THROWN},
    {"af", {set_new, throw}, THROWN},
    {"bf", {set_cached, throw}, THROWN},
};
static size_t current;

static void take_steps(aspect_info_t *info, void *letter) {
    for (int i = 0; i < 3 && cases[current].steps[i]; i++) cases[current].steps[i](info, letter);
}

static void check_case(id factory, const char *name, bool is_owned) {
    long expected = cases[current].expected;
    Counted *result = nil;
    @autoreleasepool {
        @try {
            result = SEND(id, factory, name);
            CHECK_EQUAL(result ? result->tag : NOTHING, expected);
            if (!is_owned) [result retain];
        } @catch (Counted *thrown) {
            CHECK_EQUAL(expected, THROWN);
        }
    }
    CHECK_EQUAL(alive, 1 + (result && result != cached));
    if (result) CHECK_EQUAL([result retainCount], 1 + (result == cached));
    [result release];
    CHECK_EQUAL([cached retainCount], 1);
    CHECK([factory retainCount] == 1 && [other_factory retainCount] == 1);
}

static void check_method(const char *name, bool is_owned) {
    Class cls = [other_factory class];
    ADD_METHOD(cls, name, is_owned ? owned : unowned, "@@:");
    id factory = [cls new];
    for (current = 0; current < sizeof cases / sizeof *cases; current++) {
        fprintf(stderr, "case %zu: ", current);
        struct hooks hooks = install(cls, name, cases[current].letters, take_steps);
        check_case(factory, name, is_owned);
        uninstall(hooks);
    }
    [factory release];
}

int main(void) {
    cached = new_counted(CACHED);
    other_factory = [make_class("NSObject", "Factory") new];
    const char *owning[] = {"alloc", "copy", "mutableCopy", "new", "newItem", "__copyItem", "new2"};
    const char *plain[] = {"item", "newsletter", "copyright", "allocated", "initial", "itemCopy"};
    for (size_t i = 0; i < sizeof owning / sizeof *owning; i++) check_method(owning[i], true);
    for (size_t i = 0; i < sizeof plain / sizeof *plain; i++) check_method(plain[i], false);
}
