// Hooks whose contexts know whether they are alive, and a pool of tokens that any thread removes.
#include "hooks/literal.h"
#include "stress.h"
#include <objc/invocation.h>

enum { TOKENS = 32, ALIVE = 0x600d };

typedef struct {
    _Atomic int state, running, runs;
    unsigned options;
} Context;

static _Atomic aspect_token_t tokens[TOKENS];
_Thread_local long guard_runs;

static void leave(Context **context) {
    CHECK_EQUAL((*context)->state, ALIVE);
    (*context)->running--;
}

static void pass_through(aspect_info_t *info, void *data) {
    // The cleanup also runs when an exception passes.
    __attribute__((cleanup(leave))) Context *context = data;
    context->running++;
    CHECK_EQUAL(context->state, ALIVE);
    if (context->options & AspectOptionAutomaticRemoval) CHECK_EQUAL(++context->runs, 1);
    if (pick(8)) {
        aspect_invokeOriginal(info);
    } else {
        CHECK(objrt_invocationInvoke(aspect_getInvocation(info)));
    }
    if (!pick(256)) swap_shared_hook(0);
}

static void pass_through_block(UNUSED Literal *block, aspect_info_t *info) {
    aspect_invokeOriginal(info);
}

static void release(void *data) {
    Context *context = data;
    CHECK_EQUAL(atomic_exchange(&context->state, 0), ALIVE);
    // In a child, the threads that were running the hook are gone.
    CHECK(!context->running || is_forked_child);
    free(context);
    live_hooks--;
}

// A pattern's hook would outlive a class that is disposed of.
static bool is_lasting(Class cls) {
    for (int i = 0; i < CLASSES; i++)
        if (classes[i] == cls) return true;
    return false;
}

aspect_token_t add_hook(Class cls, id object, SEL sel) {
    unsigned position = sel == sel_registerName("dealloc") ? AspectPositionBefore : pick(3);
    unsigned options =
        position | AspectOptionAllowHierarchy | (pick(4) ? 0 : AspectOptionAutomaticRemoval);
    if (!pick(4)) options |= AspectOptionNoReentry;
    if (!pick(4) && cls) options |= AspectOptionOverrides;
    if (!pick(4) && position == AspectPositionAfter) options |= AspectOptionAlways;
    char pattern[128];
    snprintf(pattern, sizeof pattern, "-[%s* %s]", class_getName(cls), sel_getName(sel));
    aspect_error_t error;
    aspect_token_t token;
    if (!pick(4)) {
        id block = BLOCK(pass_through_block, "v@?@", NULL);
        token = cls ? aspect_hookClassWithBlock(cls, sel, options, block, &error)
                    : aspect_hookObjectWithBlock(object, sel, options, block, &error);
    } else {
        Context *context = malloc(sizeof *context);
        *context = (Context){.state = ALIVE, .options = options};
        live_hooks++;
        token = !cls ? aspect_hookObject(object, sel, options, pass_through, context, release, &error)
                : is_lasting(cls) && !pick(4)
                    ? aspect_hookMatching(pattern, options, pass_through, context, release, &error)
                    : aspect_hookClass(cls, sel, options, pass_through, context, release, &error);
    }
    if (!token) FAIL("%s", error.message);
    return token;
}

static void guard(aspect_info_t *info, UNUSED void *context) {
    long value;
    guard_runs++;
    CHECK(aspect_getArgument(info, 2, &value));
    if (value == GUARD_THROWS) throw_exception();
}

// A hook that stays, and that no send may miss or run twice.
void add_guard(Class cls, SEL sel) {
    CHECK(aspect_hookClass(cls, sel, AspectPositionBefore, guard, NULL, NULL, NULL));
}

// The hook that is put out may have run once, or its object may be dying on another thread.
static void swap_hook(unsigned slot, aspect_token_t token) {
    aspect_token_t old = atomic_exchange(&tokens[slot], token);
    aspect_error_t error;
    if (!old) return;
    CHECK(aspect_remove(old, &error) || error.code == AspectErrorRemoveObjectAlreadyDeallocated);
    CHECK(!aspect_isInstalled(old));
}

void swap_shared_hook(aspect_token_t token) {
    swap_hook(pick(TOKENS), token);
    aspect_setEnabled(tokens[pick(TOKENS)], pick(3) != 0);
}

void remove_shared_hooks(void) {
    for (int slot = 0; slot < TOKENS; slot++) swap_hook(slot, 0);
    CHECK_EQUAL(literal_copies, 0);
}
