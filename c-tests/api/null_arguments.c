// Every function in the headers survives NULL, or zero, in every combination of positions, with
// good values in the others. The calls are generated. A parameter of a new type does not compile
// until SAMPLE has a value for it.
#include "literal.h"
#include "public_headers.h"
#include <signal.h>
#include <unistd.h>

static char current_call[128];
static aspect_info_t *current_info;
static Class subject;
static const objc_property_attribute_t attribute = {"T", "i"};

static long do_nothing(void) { return 0; }

static bool mentions(const char *text, const char *part) { return strstr(text, part); }

static char *unused_name(void) {
    static char name[32];
    static int serial;
    snprintf(name, sizeof name, "Sample%d", serial++);
    return name;
}

static void *zeroed_memory(void) { return calloc(1, 256); }

static void *a_block(void) {
    static const struct { size_t reserved, size; const char *types; } descriptor = {
        0, sizeof(struct literal), "v8@?0"};
    struct literal block = stack_literal((IMP)do_nothing, 0);
    block.flags = LITERAL_HAS_SIGNATURE;
    block.descriptor = &descriptor;
    return Block_copy(&block);
}

// Under construction, which every function accepts and some require.
static Class a_class(const char *name) {
    if (mentions(name, "uper") || mentions(name, "original")) return subject;
    return objc_allocateClassPair(subject, unused_name(), 0);
}

static SEL a_selector(void) { return sel_registerName("poke"); }

static Method a_method(void) {
    Class cls = a_class("");
    ADD_METHOD(cls, "poke", do_nothing, "q@:");
    return class_getInstanceMethod(cls, a_selector());
}

static id an_object(const char *name) {
    // In C a protocol has the type of any object.
    if (mentions("proto protocol conformingTo addition other", name) && *name)
        return objc_allocateProtocol(unused_name());
    if (mentions(name, "block")) return a_block();
    if (mentions(name, "signature")) return objrt_signatureWithTypes("q@:");
    id object = class_createInstance(subject, 64);
    if (!mentions(name, "invocation")) return object;
    id invocation = objrt_invocationCreate(an_object("signature"));
    objrt_invocationSetTarget(invocation, object);
    objrt_invocationSetSelector(invocation, a_selector());
    return invocation;
}

static const char *a_string(const char *name) {
    if (mentions(name, "type")) return mentions(current_call, "layout") ? "{Pair=ii}" : "q@:";
    if (mentions(current_call, "Variable") || mentions(current_call, "etProperty")) return "value";
    return mentions(current_call, "_get") ? "Subject" : unused_name();
}

static void *a_pointer(const char *name) {
    if (mentions(name, "block")) return a_block();
    if (mentions(name, "token")) return objc_autoreleasePoolPush();
    if (mentions(name, "image")) return (void *)OBJC_DYNAMIC_CLASSES;
    if (mentions(name, "fwd")) return do_nothing;
    if (mentions(current_call, "Variable")) return an_object(name);
    return zeroed_memory();
}

static struct objc_super *a_super(void) {
    static struct objc_super up;
    up = (struct objc_super){an_object(""), subject};
    return &up;
}

static objc_struct_layout *a_layout(void) {
    static objc_struct_layout layout;
    objc_layout_structure("{Pair=ii}", &layout);
    objc_layout_structure_next_member(&layout);
    return &layout;
}

// An offset that lies inside an instance is also a good size, and 1 is a good count or index.
#define SAMPLE(x)                                                                             \
    _Generic(x,                                                                               \
        BOOL: 1, bool: 1, uint8_t: 1, int: 1, unsigned: 1, long: 8,                           \
        unsigned long: mentions(#x, "policy") ? OBJC_ASSOCIATION_RETAIN : 8,                  \
        id: an_object(#x),                                                                    \
        Class: a_class(#x),                                                                   \
        struct objrt_pattern_t *: objrt_patternCreate("*[* *]"),                              \
        const struct objrt_pattern_t *: objrt_patternCreate("*[* *]"),                        \
        SEL: a_selector(),                                                                    \
        Method: a_method(),                                                                   \
        Ivar: class_getInstanceVariable(subject, "value"),                                    \
        objc_property_t: class_getProperty(subject, "value"),                                 \
        const objc_property_attribute_t *: &attribute,                                        \
        const objc_super *: a_super(),                                                        \
        aspect_info_t *: current_info, const aspect_info_t *: current_info,                   \
        const char *: a_string(#x),                                                           \
        const uint8_t *: (const uint8_t *)"\x01",                                             \
        void *: a_pointer(#x), const void *: a_pointer(#x),                                   \
        IMP: CALLBACK(x), aspect_handler_t: CALLBACK(x), objc_hook_getClass: CALLBACK(x),     \
        objc_hook_getImageName: CALLBACK(x), objc_copy_helper: CALLBACK(x),                   \
        objc_mutex_t: objc_mutex_allocate(), objc_condition_t: objc_condition_allocate(),     \
        objc_struct_layout *: a_layout(), const char **: zeroed_memory(),                     \
        const id *: &a_super()->receiver, objc_hook_getImageName *: zeroed_memory(),          \
        char *: zeroed_memory(), unsigned *: zeroed_memory(), size_t *: zeroed_memory(),      \
        id *: zeroed_memory(), Class *: zeroed_memory(), void **: zeroed_memory(),            \
        SEL *: zeroed_memory(), aspect_error_t *: zeroed_memory(),                            \
        const SEL *: &(SEL){a_selector()}, const IMP *: &(IMP){CALLBACK(x)},                  \
        objc_hook_getClass *: zeroed_memory(), objrt_foreign_t *: zeroed_memory())

#define CALLBACK(x) ((void *)do_nothing)

struct function {
    const char *name;
    void (*call)(unsigned nulls);
    int parameters;
};

#include "null_calls.h"

static void name_the_culprit(int signal_number) {
    _exit(write(STDERR_FILENO, current_call, strlen(current_call)) < 0 ? 1 : signal_number);
}

// Runs inside a hook, which is the only source of an aspect_info_t.
static void call_all(aspect_info_t *info, void *calls) {
    current_info = info;
    for (size_t i = 0; i < sizeof functions / sizeof *functions; i++) {
        for (unsigned nulls = 1; nulls < 1u << functions[i].parameters; nulls++) {
            snprintf(current_call, sizeof current_call, "%s, with the NULL positions %#x\n",
                     functions[i].name, nulls);
            void *pool = objc_autoreleasePoolPush();
            functions[i].call(nulls);
            objc_autoreleasePoolPop(pool);
            ++*(long *)calls;
        }
    }
}

static id same(METHOD) { return objc_retain(self); }

int main(void) {
    signal(SIGSEGV, name_the_culprit);
    signal(SIGBUS, name_the_culprit);
    signal(SIGILL, name_the_culprit);
    signal(SIGABRT, name_the_culprit);
    subject = objc_allocateClassPair(objc_getClass("NSObject"), "Subject", 0);
    CHECK(class_addIvar(subject, "value", sizeof(id), 3, "@"));
    CHECK(class_addProperty(subject, "value", &attribute, 1));
    ADD_METHOD(subject, "poke", do_nothing, "q@:");
    ADD_METHOD(subject, "run", do_nothing, "q@:");
    ADD_METHOD(subject, "copyWithZone:", same, "@@:^v");
    objc_registerClassPair(subject);

    long calls = 0;
    CHECK(aspect_hookClass(subject, sel_registerName("run"), AspectPositionInstead, call_all,
                           &calls, NULL, NULL));
    SEND(long, an_object(""), "run");
    printf("%ld calls of %zu functions\n", calls, sizeof functions / sizeof *functions);
    CHECK(calls > 1000);
}
