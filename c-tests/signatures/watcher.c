// Hooks each generated method with handlers that only watch, under true and false encodings. The
// method must get what its caller passed, and the caller what the method returned.
//
// With a method's number as its argument, it tests that one alone.

#include "clobber.h"
#include "watched.h"

#include <objc/aspects.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/runtime.h>

#include <errno.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CHECK(condition) ((condition) ? (void)0 : fail(__LINE__, #condition))

enum { MAX_ARGUMENTS = 512, CALLERS_ERRNO = 1001, METHODS_ERRNO, HANDLERS_ERRNO };

// A letter for each hook: before, instead, after, or finally, which is after and always.
static const char *const arrangements[] = {"b", "a", "f", "i", "ba", "bbiiaf"};

static const struct method *current;
static struct claim claim;
static const char *hooks = "", *hooked = "nothing", *way = "no call";
static SEL selector;
static bool returns_in_memory, is_direct;
static jmp_buf skip;
static Class cls;
static id target;
void *witness;

static struct flight {
    uint64_t seed; // The result's. The arguments have those that follow it.
    size_t callee_runs, hook_runs, constructions, destructions;
} flight, direct;

static void fail(int line, const char *what) {
    fprintf(stderr, "%s:%d: %s\n", __FILE__, line, what);
    fprintf(stderr, "  method %td, %s: %s \"%s\"\n", current - methods, claim.name, claim.selector,
            claim.types);
    fprintf(stderr, "  hooks \"%s\", %s; %s\n", hooks, hooked, way);
    fprintf(stderr, "  last error: %s\n", objrt_lastError() ?: "none");
    exit(1);
}

static void crash(int number) { fail(__LINE__, strsignal(number)); }

// Values

static void take_info(void *block UNUSED, void *info) { block_entered(info, NULL, 0); }
GLOBAL_BLOCK(info_block, take_info, "v@?@");

// Where a result in memory would put `_cmd`, a plain call may have that selector too.
const void *sample_pointer(enum sample sort, uint64_t choice) {
    const void *samples[] = {
        [SAMPLE_OBJECT] = target,     [SAMPLE_BLOCK] = info_block, [SAMPLE_CLASS] = cls,
        [SAMPLE_SELECTOR] = selector, [SAMPLE_STRING] = "text",
    };
    return choice % 3 ? samples[sort] : NULL;
}

static void check_argument(size_t index, const void *value, const char *reader) {
    if (is_value(current->arguments[index], value, flight.seed + 1 + index)) return;
    if (is_direct) longjmp(skip, 1);
    fprintf(stderr, "argument %zu, %s, is wrong in:\n", index + 2,
            current->arguments[index]->encoding);
    fail(__LINE__, reader);
}

// A function owns its arguments: nobody else may see that it has overwritten them.
static void take_arguments(void *const *arguments, size_t count, const char *reader) {
    for (size_t i = 0; i < count; i++) {
        check_argument(i, arguments[i], reader);
        memset(arguments[i], 0xee, current->arguments[i]->size);
    }
}

void count_construction(void) { flight.constructions++; }
void count_destruction(void) { flight.destructions++; }
void check_member(const void *found, const void *expected) { CHECK(found == expected); }

// Both ends of a call

void *callee_entered(void *receiver, void *cmd, void *const *arguments) {
    static value_t result;
    CHECK(errno == CALLERS_ERRNO);
    CHECK(receiver == target && sel_isEqual(cmd, selector));
    take_arguments(arguments, current->count, "the method");
    flight.callee_runs++;
    make_value(current->result, &result, flight.seed);
    errno = METHODS_ERRNO;
    return &result;
}

static int x87_depth(void) {
    unsigned short status = 0;
#ifdef __x86_64__
    __asm__ volatile("fnstsw %0" : "=m"(status) : : "memory");
#endif
    return -(status >> 11) & 7;
}

static void call(const char *name, caller_t *caller, function_t function) {
    static value_t values[MAX_ARGUMENTS], result;
    static void *arguments[MAX_ARGUMENTS];
    way = name;
    flight = (struct flight){.seed = flight.seed + MAX_ARGUMENTS};
    for (size_t i = 0; i < current->count; i++) {
        make_value(current->arguments[i], arguments[i] = &values[i], flight.seed + 1 + i);
    }
    errno = CALLERS_ERRNO;
    caller(function, target, (void *)selector, arguments, &result);
    CHECK(errno == METHODS_ERRNO && x87_depth() == 0);
    CHECK(flight.callee_runs == 1 && flight.hook_runs == strlen(hooks));
    CHECK(is_value(current->result, &result, flight.seed));
}

static void call_as_directly(const char *name, caller_t *caller, function_t function) {
    call(name, caller, function);
    CHECK(flight.constructions == direct.constructions);
    CHECK(flight.destructions == direct.destructions);
}

static void call_in_each_way(bool is_compiled) {
    function_t send = returns_in_memory ? (function_t)objc_msgSend_stret : (function_t)objc_msgSend;
    call_as_directly("a cold send", current->call, send);
    call_as_directly("a warm send", current->call, send);
    call_as_directly("objc_msg_lookup", current->call, (function_t)objc_msg_lookup(target, selector));
    call_as_directly("class_getMethodImplementation", current->call,
                     (function_t)class_getMethodImplementation(object_getClass(target), selector));
    if (is_compiled) call_as_directly("a message expression", current->send, NULL);
}

static jmp_buf after_probe;

void probe_entered(void *argument) {
    returns_in_memory = argument == &after_probe;
    longjmp(after_probe, 1);
}

// On x86-64 the address of a result in memory goes first, and moves the arguments along.
static void probe_result(void) {
    static value_t buffer;
    if (!setjmp(after_probe)) ((void (*)(void *, void *))current->probe)(&buffer, &after_probe);
}

// Handlers

// Leaves a reason that no read gives.
static const char *stale_reason(void) {
    static char reason[256];
    CHECK(!aspect_remove(0, NULL));
    snprintf(reason, sizeof reason, "%s", objrt_lastError());
    return reason;
}

static void read_call(aspect_info_t *info) {
    CHECK(aspect_getInstance(info) == target && aspect_getSelector(info) == selector);
    id receiver;
    SEL cmd;
    CHECK(aspect_getArgument(info, 0, &receiver) && receiver == target);
    CHECK(aspect_getArgument(info, 1, &cmd) && sel_isEqual(cmd, selector));

    static value_t value;
    for (size_t i = 0; i < claim.trusted; i++) {
        const char *stale = i < claim.told ? NULL : stale_reason();
        if (aspect_getArgument(info, i + 2, &value)) check_argument(i, &value, "a handler");
        else CHECK(i >= claim.told && strcmp(objrt_lastError(), stale));
    }
    if (!flight.callee_runs || claim.result == HIDDEN) return;
    const char *stale = claim.result == TOLD ? NULL : stale_reason();
    if (aspect_getReturnValue(info, &value)) CHECK(is_value(current->result, &value, flight.seed));
    else CHECK(claim.result == DOUBTED && strcmp(objrt_lastError(), stale));
}

static void watch(aspect_info_t *info, void *context UNUSED) {
    int kept = errno;
    CHECK(x87_depth() == 0);
    // The hooks of an arrangement start in its order.
    CHECK(flight.hook_runs < strlen(hooks));
    bool is_instead = hooks[flight.hook_runs++] == 'i';
    read_call(info);
    if (is_instead) {
        errno = kept;
        clobber_registers();
        aspect_invokeOriginal(info);
        kept = errno;
        read_call(info);
    }
    // An instead handler stands for the method, so its errno is the caller's.
    errno = is_instead ? kept : HANDLERS_ERRNO;
    clobber_registers();
}

void block_entered(void *info, void *const *arguments, size_t count) {
    take_arguments(arguments, count, "a block");
    watch(info, NULL);
}

static aspect_token_t install(char letter, bool on_class, id block) {
    unsigned options = letter == 'b'   ? AspectPositionBefore
                       : letter == 'i' ? AspectPositionInstead
                       : letter == 'a' ? AspectPositionAfter
                                       : AspectOptionAlways;
    aspect_error_t error;
    aspect_token_t token;
    if (block) {
        token = on_class ? aspect_hookClassWithBlock(cls, selector, options, block, &error)
                         : aspect_hookObjectWithBlock(target, selector, options, block, &error);
    } else {
        token = on_class ? aspect_hookClass(cls, selector, options, watch, NULL, NULL, &error)
                         : aspect_hookObject(target, selector, options, watch, NULL, NULL, &error);
    }
    if (!token) fail(__LINE__, error.message);
    return token;
}

static void test_hooks(const char *name, bool on_class, id block, bool is_compiled) {
    hooked = name;
    for (size_t i = 0; i < sizeof arrangements / sizeof *arrangements; i++) {
        aspect_token_t tokens[8];
        size_t count = 0;
        way = "no call";
        for (hooks = arrangements[i]; hooks[count]; count++) {
            tokens[count] = install(hooks[count], on_class, block);
        }
        call_in_each_way(is_compiled);
        while (count > 0) CHECK(aspect_remove(tokens[--count], NULL));
    }
    hooks = "", hooked = "nothing";
}

static void test_method(void) {
    CHECK(current->count < MAX_ARGUMENTS);
    probe_result();
    function_t callee = current->callee;
    for (int i = 0; i < CLAIMS; i++) {
        claim = current->claims[i];
        selector = sel_registerName(claim.selector);
        bool is_compiled = !callee;
        if (is_compiled) {
            Method method = class_getInstanceMethod(cls, selector);
            callee = (function_t)method_getImplementation(method);
            claim.types = method_getTypeEncoding(method);
        } else {
            CHECK(class_addMethod(cls, selector, (IMP)callee, claim.types));
        }
        is_direct = true;
        call("a direct call, which only the compiler can get wrong", current->call, callee);
        is_direct = false, direct = flight;
        call_in_each_way(is_compiled);

        id block = i == 0 ? *(const id *)current->block : info_block;
        test_hooks("functions on the class", true, nil, is_compiled);
        test_hooks("functions on the object", false, nil, is_compiled);
        test_hooks("blocks on the class", true, block, is_compiled);
        test_hooks("blocks on the object", false, block, is_compiled);
    }
}

// clang 19's va_arg does not always look where its own caller put an argument. Such a method cannot
// judge the runtime.
static bool try_method(void) {
    if (setjmp(skip)) return printf("method %td fails with no send\n", current - methods), false;
    test_method();
    return true;
}

int main(int argc, char **argv) {
    if (!(cls = objc_lookUpClass("Compiled"))) {
        cls = objc_allocateClassPair(objc_getClass("NSObject"), "Written", 0);
        objc_registerClassPair(cls);
    }
    target = class_createInstance(cls, 0);
    witness = class_createInstance(cls, 0);
    signal(SIGSEGV, crash), signal(SIGBUS, crash), signal(SIGABRT, crash);
    size_t skipped = 0;
    for (current = methods; current < methods + method_count; current++) {
        if (argc > 1 && current - methods != atoi(argv[1])) continue;
        void *pool = objc_autoreleasePoolPush();
        skipped += !try_method();
        objc_autoreleasePoolPop(pool);
    }
    return skipped > method_count / 16;
}
