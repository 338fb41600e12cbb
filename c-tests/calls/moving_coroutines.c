// Coroutines that yield inside hooked calls finish in any order, by returning or throwing, and on
// other threads than the one that began them, which has ended.
#include "arrangements.h"
#include "race.h"
#include "stacks.h"
#include <errno.h>
#include <objc/objc-exception.h>

enum { COUNT = 96, THREADS = 3, NESTING = 3 };

static struct coroutine {
    ucontext_t context, scheduler;
    stack_t stack;
    id receiver;
    bool is_done;
} coroutines[COUNT];
static SEL sel;

// The compiler would keep the address of errno across a yield, so it is reached through a pointer.
static int *find_errno(void) { return &errno; }
static int *(*volatile this_threads_errno)(void) = find_errno;

static long index_of(struct coroutine *coroutine) { return coroutine - coroutines; }
static bool throws(struct coroutine *coroutine) { return index_of(coroutine) % 8 == 0; }

static void yield(struct coroutine *coroutine) {
    swapcontext(&coroutine->context, &coroutine->scheduler);
}

static void resume(struct coroutine *coroutine) {
    swapcontext(&coroutine->scheduler, &coroutine->context);
}

static long wait_inside(METHOD, struct coroutine *coroutine, long levels) {
    if (levels) CHECK_EQUAL(CALL(long, self, _cmd, coroutine, levels - 1), index_of(coroutine));
    yield(coroutine);
    if (throws(coroutine)) objc_exception_throw(self);
    *this_threads_errno() = 1000 + index_of(coroutine);
    return index_of(coroutine);
}

// A handler may yield too.
static void check_own_call(aspect_info_t *info, void *letter) {
    struct coroutine *coroutine, *again;
    CHECK(aspect_getArgument(info, 2, &coroutine));
    if (*(char *)letter != 'i' && !aspect_getException(info)) yield(coroutine);
    watch(info, letter);
    CHECK(aspect_getArgument(info, 2, &again) && again == coroutine);
    CHECK(aspect_getInstance(info) == coroutine->receiver);
}

static void call(void *context) {
    struct coroutine *coroutine = context;
    CHECK_EQUAL(CALL(long, coroutine->receiver, sel, coroutine, NESTING - 1L), index_of(coroutine));
    CHECK_EQUAL(*this_threads_errno(), 1000 + index_of(coroutine));
}

static void body(int index) {
    struct coroutine *coroutine = &coroutines[index];
    id thrown = objrt_try(call, coroutine);
    CHECK(thrown == (throws(coroutine) ? coroutine->receiver : nil));
    objc_release(thrown);
    coroutine->is_done = true;
}

static int turn;
static atomic_int finished;

// In each turn a coroutine has another thread, and another place among that thread's.
static void step_some(int thread) {
    for (int i = thread; i < COUNT; i += THREADS) {
        struct coroutine *coroutine = &coroutines[(i * (6 * turn + 1) + turn) % COUNT];
        if (coroutine->is_done) continue;
        resume(coroutine);
        finished += coroutine->is_done;
    }
}

int main(void) {
    Class cls = make_class("NSObject", "Waiter");
    ADD_METHOD(cls, "wait::", wait_inside, "q@:^vq");
    sel = sel_registerName("wait::");

    FOR_EACH_ARRANGEMENT(letters) {
        struct hooks hooks = install((id)cls, "wait::", letters, check_own_call);
        long runs = 0;
        for (struct coroutine *each = coroutines; each < coroutines + COUNT; each++) {
            *each = (struct coroutine){.stack = map_stack(1 << 17), .receiver = SEND(id, cls, "new")};
            make_coroutine(&each->context, each->stack, body, index_of(each), &each->scheduler);
            runs += NESTING * (hooks.count - throws(each) * count_of(letters, 'a'));
        }
        for (turn = finished = 0; finished < COUNT; turn++) race(THREADS, step_some);
        CHECK_EQUAL(take_runs(), runs);
        uninstall(hooks);
        for (int i = 0; i < COUNT; i++) {
            unmap_stack(coroutines[i].stack), objc_release(coroutines[i].receiver);
        }
    }
}
