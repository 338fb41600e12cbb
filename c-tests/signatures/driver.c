// Takes each generated signature down every path that a call can go, with compiled C at both ends.
//
// `flight` says which values are under way. Whoever receives them checks them against it, and
// whoever replaces them updates it.

#include "signatures.h"

#include <objc/aspects.h>
#include <objc/blocks.h>
#include <objc/encoding.h>
#include <objc/invocation.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

// Sends a message that has these parameter types after the receiver and the selector.
#define SEND(Result, types, receiver, name, ...)                                                   \
    ({                                                                                             \
        Result(*typed) types = (__typeof__(typed))(function_t)objc_msgSend;                        \
        typed((id)(receiver), sel_registerName(name), ##__VA_ARGS__);                              \
    })

enum { GUARD = 0xa5 };
enum { BLOCK_IS_GLOBAL = 1 << 28, BLOCK_RETURNS_IN_MEMORY = 1 << 29, BLOCK_HAS_TYPES = 1 << 30 };

static const unsigned positions[] = {AspectPositionBefore, AspectPositionInstead,
                                     AspectPositionAfter};

// The signature under test.
static const struct signature *current;
static const char *path;
static SEL selector;
static bool returns_in_memory;
static int x87_results;

static struct {
    uint64_t arguments, result; // Seeds.
    void *first, *second;       // What the callee is to find before the arguments.
    int callee_runs, hook_runs, forwards;
} flight;

// `derived` overrides the methods of `base`; the other two have none, and forward to `target`.
static Class base, derived;
static id target, heir, redirector, forwarder;
static size_t without_libffi;

static void fail(int line, const char *what) {
    fprintf(stderr, "%s:%d: %s\n  path: %s\n", __FILE__, line, what, path);
    fprintf(stderr, "  signature %td: %s\n", current - signatures, current->method_types);
    fprintf(stderr, "  last error: %s\n", objrt_lastError() ?: "none");
    exit(1);
}

// Values

static uint64_t fresh_seed(void) {
    static uint64_t last;
    return last += MAX_ARGUMENTS;
}

static void check_argument(size_t index, const void *value) {
    if (is_value(current->arguments[index], value, flight.arguments + index)) return;
    fprintf(stderr, "argument %zu, %s:\n", index + 2, current->arguments[index]->encoding);
    fail(__LINE__, "it has the wrong value");
}

static value_t *argument_value(size_t index) {
    static value_t values[MAX_ARGUMENTS];
    make_value(current->arguments[index], &values[index], flight.arguments + index);
    return &values[index];
}

static void check_result(const void *value) {
    CHECK(is_value(current->result, value, flight.result));
}

void *next_result(void) {
    static value_t value;
    flight.result = fresh_seed();
    make_value(current->result, &value, flight.result);
    return &value;
}

// A buffer for the runtime to copy a value to. It must write no more than the value.
static value_t *guarded(value_t *value) { return memset(value, GUARD, sizeof *value); }

static void check_guard(const value_t *value, const struct type *type) {
    for (size_t i = type->size; i < sizeof *value; i++) CHECK(value->bytes[i] == GUARD);
}

void check_widening(int as_passed, int as_stored) { CHECK(as_passed == as_stored); }

// Blocks, laid out as clang does

struct block {
    void *isa;
    int flags, reserved;
    function_t invoke;
    struct descriptor {
        unsigned long reserved, size;
        const char *types;
    } *descriptor;
    struct descriptor own_descriptor;
    char types[4096];
    unsigned position;
};

static id lay_block(struct block *block, function_t invoke, const char *result, int flags) {
    *block = (struct block){
        .isa = (void *)&_NSConcreteGlobalBlock,
        .flags = BLOCK_IS_GLOBAL | BLOCK_HAS_TYPES | flags,
        .invoke = invoke,
        .descriptor = &block->own_descriptor,
        .own_descriptor = {.size = sizeof *block, .types = block->types},
    };
    int length = snprintf(block->types, sizeof block->types, "%s@?@%s", result,
                          current->argument_types);
    CHECK(length < (int)sizeof block->types);
    return (id)block;
}

const void *sample_pointer(enum sample sort, uint64_t choice) {
    static struct block block;
    if (!block.isa) lay_block(&block, abort, "v", 0);
    const void *samples[][3] = {
        [SAMPLE_OBJECT] = {target, heir, NULL},
        [SAMPLE_BLOCK] = {&block, &block, NULL},
        [SAMPLE_CLASS] = {base, derived, NULL},
        [SAMPLE_SELECTOR] = {selector, sel_registerName("other"), NULL},
        [SAMPLE_STRING] = {"one", "another", NULL},
    };
    return samples[sort][choice % 3];
}

// Both ends of a call

static int x87_depth(void) {
#ifdef __x86_64__
    unsigned short status;
    __asm__ volatile("fnstsw %0" : "=m"(status) : : "memory");
    return -(status >> 11) & 7;
#else
    return 0;
#endif
}

static void begin(const char *name, void *first, void *second) {
    path = name;
    flight = (__typeof__(flight)){.arguments = fresh_seed(), .first = first, .second = second};
}

void *callee_entered(void *first, void *second, void *const *arguments) {
    CHECK(first == flight.first && second == flight.second);
    for (size_t i = 0; i < current->count; i++) {
        check_argument(i, arguments[i]);
        // A callee owns its arguments: nobody else may see this.
        memset(arguments[i], 0xee, current->arguments[i]->size);
    }
    flight.callee_runs++;
    return next_result();
}

static void call(function_t function, void *first, void *second, value_t *result) {
    void *arguments[MAX_ARGUMENTS];
    for (size_t i = 0; i < current->count; i++) arguments[i] = argument_value(i);
    current->call(function, first, second, arguments, guarded(result));
    CHECK(x87_depth() == 0);
}

static void call_and_check(function_t function, void *first, void *second) {
    value_t result;
    call(function, first, second, &result);
    CHECK(flight.callee_runs == 1);
    check_result(&result);
}

static function_t send_function(void) {
    if (returns_in_memory) return (function_t)objc_msgSend_stret;
    if (x87_results == 2) return (function_t)objc_msgSend_fp2ret;
    return x87_results == 1 ? (function_t)objc_msgSend_fpret : (function_t)objc_msgSend;
}

// Asks the compiled code how it returns: offered a buffer, does it fill it, and what does it leave
// on the x87 stack?
static void probe_result(void) {
    value_t (*produce)(void) = (__typeof__(produce))current->produce;
    returns_in_memory = current->result->size > 0;
    // Stale bytes may pass for one value, but not for a long series.
    for (int trial = 0; trial < 64; trial++) {
        value_t buffer = produce();
        x87_results = x87_depth();
#ifdef __x86_64__
        __asm__ volatile("fninit" : : : "memory");
#endif
        returns_in_memory &= is_value(current->result, &buffer, flight.result);
    }
}

// The paths

static void check_layout(const struct type *type) {
    size_t size, align;
    const char *end = NSGetSizeAndAlignment(type->encoding, &size, &align);
    CHECK(end == type->encoding + strlen(type->encoding));
    CHECK(size == type->size && align == type->align);
}

static void test_encodings(void) {
    path = "encodings";
    if (strcmp(current->result->encoding, "v") != 0) check_layout(current->result);
    for (size_t i = 0; i < current->count; i++) check_layout(current->arguments[i]);
    CHECK(!objrt_returnsInMemory(current->method_types) == !returns_in_memory);
}

static void test_sends(void) {
    begin("a direct call, which only the compiler can get wrong", target, (void *)selector);
    call_and_check(current->callee, target, (void *)selector);

    for (int warm = 0; warm < 2; warm++) {
        begin(warm ? "a warm send" : "a cold send", target, (void *)selector);
        call_and_check(send_function(), target, (void *)selector);
    }

    begin("a send to super", heir, (void *)selector);
    struct objc_super super = {heir, base};
    call_and_check(returns_in_memory ? (function_t)objc_msgSendSuper_stret
                                     : (function_t)objc_msgSendSuper,
                   &super, (void *)selector);

    begin("method_invoke", heir, (void *)selector);
    call_and_check(returns_in_memory ? (function_t)method_invoke_stret : (function_t)method_invoke,
                   heir, class_getInstanceMethod(base, selector));

    begin("a send to nil", NULL, NULL);
    value_t result;
    call(send_function(), nil, (void *)selector, &result);
    CHECK(flight.callee_runs == 0);
    // A result in memory is the caller's to clear: the send does not know its size.
    CHECK(returns_in_memory || is_value(current->result, &result, ZEROS));
}

static void check_hook_arguments(aspect_info_t *info) {
    CHECK(aspect_getArgumentCount(info) == current->count + 2);
    for (size_t i = 0; i < current->count; i++) {
        value_t value;
        CHECK(aspect_getArgument(info, i + 2, guarded(&value)));
        check_argument(i, &value);
        check_guard(&value, current->arguments[i]);
    }
}

static void replace_everything(aspect_info_t *info, void *context) {
    unsigned position = *(const unsigned *)context;
    flight.hook_runs++;
    CHECK(aspect_getInstance(info) == target && aspect_getSelector(info) == selector);
    check_hook_arguments(info);
    flight.arguments = fresh_seed();
    for (size_t i = 0; i < current->count; i++) {
        CHECK(aspect_setArgument(info, i + 2, argument_value(i)));
    }
    if (position == AspectPositionBefore) return;
    if (position == AspectPositionInstead) aspect_invokeOriginal(info);
    check_hook_arguments(info);

    value_t result;
    aspect_getReturnValue(info, guarded(&result));
    check_result(&result);
    check_guard(&result, current->result);
    aspect_setReturnValue(info, next_result());
}

void hook_block_entered(void *block, void *info, void *const *arguments) {
    flight.hook_runs++;
    CHECK(SEND(id, (id, SEL), info, "instance") == target);
    for (size_t i = 0; i < current->count; i++) {
        check_argument(i, arguments[i]);
        memset(arguments[i], 0xee, current->arguments[i]->size);
    }
    if (((struct block *)block)->position == AspectPositionInstead) {
        id invocation = SEND(id, (id, SEL), info, "originalInvocation");
        SEND(void, (id, SEL), invocation, "invoke");
    }
}

static aspect_token_t install(bool on_class, struct block *block, const unsigned *position) {
    aspect_error_t error;
    aspect_token_t token;
    if (block) {
        id hook = lay_block(block, current->hook, "v", 0);
        block->position = *position;
        token = on_class ? aspect_hookClassWithBlock(base, selector, *position, hook, &error)
                         : aspect_hookObjectWithBlock(target, selector, *position, hook, &error);
    } else {
        aspect_handler_t handler = replace_everything;
        void *context = (void *)position;
        unsigned options = *position;
        token = on_class
                    ? aspect_hookClass(base, selector, options, handler, context, NULL, &error)
                    : aspect_hookObject(target, selector, options, handler, context, NULL, &error);
    }
    if (!token) fail(__LINE__, error.message);
    return token;
}

// Tries each combination of the three positions.
static void test_hooks(const char *name, bool on_class, bool with_blocks) {
    static struct block blocks[3];
    for (unsigned chosen = 1; chosen < 1 << 3; chosen++) {
        begin(name, target, (void *)selector);
        aspect_token_t tokens[3];
        int count = 0;
        for (int i = 0; i < 3; i++) {
            if (!(chosen >> i & 1)) continue;
            tokens[count++] = install(on_class, with_blocks ? &blocks[i] : NULL, &positions[i]);
        }
        call_and_check(send_function(), target, (void *)selector);
        CHECK(flight.hook_runs == count);
        while (count > 0) CHECK(aspect_remove(tokens[--count], NULL));
    }
}

static void test_block_as_imp(void) {
    static struct block block;
    begin("imp_implementationWithBlock", &block, target);
    int flags = returns_in_memory ? BLOCK_RETURNS_IN_MEMORY : 0;
    id literal = lay_block(&block, current->callee, current->result->encoding, flags);
    IMP imp = imp_implementationWithBlock(literal);
    CHECK(imp);
    call_and_check((function_t)imp, target, (void *)selector);
    CHECK(imp_removeBlock(imp));
}

static id method_signature(void) {
    id signature = SEND(id, (id, SEL, const char *), objc_getClass("NSMethodSignature"),
                        "signatureWithObjCTypes:", current->method_types);
    CHECK(signature);
    return signature;
}

static void set_invocation_arguments(id invocation) {
    for (size_t i = 0; i < current->count; i++) {
        SEND(void, (id, SEL, void *, long), invocation, "setArgument:atIndex:", argument_value(i),
             i + 2);
    }
}

static void check_invocation_arguments(id invocation) {
    for (size_t i = 0; i < current->count; i++) {
        value_t value;
        SEND(void, (id, SEL, void *, long), invocation, "getArgument:atIndex:", guarded(&value),
             i + 2);
        check_argument(i, &value);
        check_guard(&value, current->arguments[i]);
    }
}

static void check_invoked(id invocation, int runs) {
    CHECK(flight.callee_runs == runs && x87_depth() == 0);
    value_t result;
    SEND(void, (id, SEL, void *), invocation, "getReturnValue:", guarded(&result));
    check_result(&result);
    check_guard(&result, current->result);
    check_invocation_arguments(invocation);
}

// One invocation is invoked again and again, so each way must also leave it as it was.
static void test_invocation(void) {
    begin("-invoke", target, (void *)selector);
    id invocation = SEND(id, (id, SEL, id), objc_getClass("NSInvocation"),
                         "invocationWithMethodSignature:", method_signature());
    SEND(void, (id, SEL, id), invocation, "setTarget:", target);
    SEND(void, (id, SEL, SEL), invocation, "setSelector:", selector);
    set_invocation_arguments(invocation);
    SEND(void, (id, SEL), invocation, "invoke");
    check_invoked(invocation, 1);

    path = "an invocation through the register frame";
    objrt_invocationInvokeWithRegisters(invocation);
    check_invoked(invocation, 2);

    path = "an invocation through libffi";
    bool described = objrt_invocationInvokeWithLibffi(invocation);
    check_invoked(invocation, 2 + described);
    without_libffi += !described;
}

static id forwarding_target(id self __attribute__((unused)), SEL cmd __attribute__((unused)),
                            SEL forwarded) {
    CHECK(forwarded == selector);
    flight.forwards++;
    return target;
}

static void forward_invocation(id self __attribute__((unused)), SEL cmd __attribute__((unused)),
                               id invocation) {
    flight.forwards++;
    check_invocation_arguments(invocation);
    flight.arguments = fresh_seed();
    set_invocation_arguments(invocation);
    SEND(void, (id, SEL, id), invocation, "invokeWithTarget:", target);
    check_invoked(invocation, 1);
    SEND(void, (id, SEL, void *), invocation, "setReturnValue:", next_result());
}

static void test_forwarding(const char *name, id receiver) {
    for (int warm = 0; warm < 2; warm++) {
        begin(name, target, (void *)selector);
        call_and_check(send_function(), receiver, (void *)selector);
        CHECK(flight.forwards == 1);
    }
}

// Setting up

static void add_method(Class cls, SEL name, function_t function, const char *types) {
    CHECK(class_addMethod(cls, name, (IMP)function, types));
}

static id instance_of_new_class(const char *name, Class superclass) {
    Class cls = objc_allocateClassPair(superclass, name, 0);
    CHECK(cls);
    objc_registerClassPair(cls);
    return class_createInstance(cls, 0);
}

static void make_classes(void) {
    path = "making the classes";
    Class root = objc_getClass("NSObject");
    target = instance_of_new_class("Base", root);
    base = object_getClass(target);
    heir = instance_of_new_class("Derived", base);
    derived = object_getClass(heir);
    redirector = instance_of_new_class("Redirector", root);
    add_method(object_getClass(redirector), sel_registerName("forwardingTargetForSelector:"),
               (function_t)forwarding_target, "@@::");
    forwarder = instance_of_new_class("Forwarder", root);
    add_method(object_getClass(forwarder), sel_registerName("methodSignatureForSelector:"),
               (function_t)method_signature, "@@::");
    add_method(object_getClass(forwarder), sel_registerName("forwardInvocation:"),
               (function_t)forward_invocation, "v@:@");
}

static void test_signature(void) {
    char name[32 + MAX_ARGUMENTS];
    snprintf(name, sizeof name, "method%td%.*s", current - signatures, (int)current->count,
             "::::::::::::::::");
    selector = sel_registerName(name);
    path = "adding the method";
    add_method(base, selector, current->callee, current->method_types);
    add_method(derived, selector, abort, current->method_types);

    probe_result();
    test_encodings();
    test_sends();
    test_hooks("hooks on the class", true, false);
    test_hooks("hooks on the object", false, false);
    test_hooks("block hooks on the class", true, true);
    test_hooks("block hooks on the object", false, true);
    test_block_as_imp();
    test_invocation();
    test_forwarding("forwardingTargetForSelector:", redirector);
    test_forwarding("forwardInvocation:", forwarder);
}

int main(void) {
    current = signatures;
    make_classes();
    for (; current < signatures + signature_count; current++) {
        void *pool = objc_autoreleasePoolPush();
        test_signature();
        objc_autoreleasePoolPop(pool);
    }
    printf("%zu signatures pass; libffi cannot describe %zu\n", signature_count, without_libffi);
    // Only those with a 16-byte vector or a _Float16 in registers: about one in eight.
    return without_libffi <= 5 + signature_count / 4 ? 0 : 1;
}
