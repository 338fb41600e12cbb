// When the address space runs out, a call fails or the process ends with a report. It never
// crashes, and what was made before is intact.
#include "cap.h"
#include "literal.h"
#include "subprocess.h"
#include <objc/aspects.h>
#include <objc/invocation.h>

static Class cls;
static id object, heap_block;
static char name[32];
static bool (*step)(void);
static size_t allowance;

static long answer(METHOD) { return 42; }
static void handler(UNUSED aspect_info_t *info, UNUSED void *context) {}

static bool instance(void) { return class_createInstance(cls, 0); }
static bool copy(void) { return object_copy(object, 0); }
static bool list(void) { return class_copyMethodList(cls, NULL); }
static bool imp(void) { return imp_implementationWithBlock(heap_block); }
static bool pair(void) { return objc_allocateClassPair(cls, name, 0); }
static bool protocol(void) { return objc_allocateProtocol(name); }
static bool selector(void) { return sel_registerName(name); }
static bool method(void) { return class_addMethod(cls, sel_getUid(name), (IMP)answer, "q@:"); }
static bool pool(void) { return objc_retainAutorelease(object); }
static bool weak(void) { return objc_initWeak(malloc(sizeof(id)), object); }
static bool invocation(void) { return objrt_invocationCreate(objrt_signatureWithTypes("q@:")); }

static bool block(void) {
    struct literal literal = stack_literal(abort, 0);
    return Block_copy(&literal);
}

static bool hook(void) {
    id hooked = class_createInstance(cls, 0);
    return aspect_hookObject(hooked, sel_getUid("answer"), 0, handler, NULL, NULL, NULL);
}

static void exhaust(void) {
    allow_only(allowance);
    long serial = 0;
    do snprintf(name, sizeof name, "Name%ld", serial++);
    while (step());
    CHECK(objrt_lastError() && SEND(long, object, "answer") == 42);
}

int main(void) {
    cls = make_class("NSObject", "Hog");
    ADD_METHOD(cls, "answer", answer, "q@:");
    object = class_createInstance(cls, 0);
    CHECK_EQUAL(SEND(long, object, "answer"), 42);
    struct literal literal = stack_literal(abort, 0);
    heap_block = (id)Block_copy(&literal);

    // The first two always return. The others also grow tables, which may end in the report.
    bool (*steps[])(void) = {instance, block,  copy, list, imp,        pair, protocol,
                             selector, method, pool, weak, invocation, hook};
    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++) {
        for (allowance = 1 << 20; allowance < 3 << 20; allowance += 700 << 10) {
            step = steps[i];
            struct ending ending = run_subprocess(exhaust);
            if (ending.status != 0 && (i < 2 || !aborted_with(&ending, "memory")))
                FAIL("case %zu ended with status %#x: %s", i, ending.status, ending.report);
        }
    }
}
