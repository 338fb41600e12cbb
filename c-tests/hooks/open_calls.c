// Hooked calls that are open at once, in recursion, coroutines or threads, each keep their hooks
// alive, and leave nothing behind.
#include "heap.h"
#include "race.h"
#include <objc/aspects.h>
#include <ucontext.h>

enum { DEPTH = 200, FIBERS = 80, THREADS = 150, STACK = 1 << 16 };

static id object;
static SEL sel;
static aspect_token_t token;
static atomic_long afters, releases;

static void perform(METHOD, void (*work)(long), long argument) { work(argument); }
static void count(UNUSED aspect_info_t *info, UNUSED void *context) { afters++; }
static void note_release(UNUSED void *context) { releases++; }

static void call(void (*work)(long), long argument) {
    ((void (*)(id, SEL, void (*)(long), long))objc_msgSend)(object, sel, work, argument);
}

static void hook(void) {
    afters = releases = 0;
    CHECK((token = aspect_hookObject(object, sel, AspectPositionAfter, count, NULL, note_release, NULL)));
}

// Each level has a hook of its own, which is removed while that level's call is open.
static void descend(long level) {
    CHECK(aspect_remove(token, NULL));
    if (level < DEPTH) {
        hook();
        call(descend, level + 1);
    }
    CHECK(afters == DEPTH - level && releases == DEPTH - level);
}

static void count_if_gone(aspect_info_t *info, UNUSED void *context) { afters += !aspect_getInstance(info); }

static void release_at_the_bottom(long level) {
    if (level < DEPTH) call(release_at_the_bottom, level + 1);
    else objc_release(object);
}

static char *deepest;

static void recurse(long levels) {
    deepest = __builtin_frame_address(0);
    if (levels) call(recurse, levels - 1);
}

// Ten thousand levels fit in the usual 8 MiB.
static void check_stack_of_a_level(void) {
    call(recurse, 1000);
    long bytes = ((char *)__builtin_frame_address(0) - deepest) / 1000;
    const char *profile = getenv("PROFILE");
    if (is_native() && profile && !strcmp(profile, "release") && bytes > 780)
        FAIL("a level takes %ld bytes", bytes);
}

static ucontext_t scheduler, fibers[FIBERS];
static bool is_stopping;

static void yield(long index) { swapcontext(&fibers[index], &scheduler); }
static void resume(long index) { swapcontext(&scheduler, &fibers[index]); }

static void run_fiber(int index) {
    while (!is_stopping) call(yield, index);
}

static void start_fiber(int index, char *stack) {
    getcontext(&fibers[index]);
    fibers[index].uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK};
    fibers[index].uc_link = &scheduler;
    makecontext(&fibers[index], (void (*)(void))run_fiber, 1, index);
}

static void take_turns(void) {
    // Far enough apart for valgrind to take them for different stacks.
    size_t spacing = 4 << 20;
    char *stacks = malloc(FIBERS * spacing);
    for (int i = 0; i < FIBERS; i++) start_fiber(i, stacks + i * spacing);
    for (long i = 0; i < FIBERS; i++) resume(i);
    long bytes = heap_bytes;
    for (long i = 0; i < 49 * FIBERS; i++) resume(i % FIBERS);
    CHECK(heap_bytes - bytes < 4096);

    CHECK(aspect_remove(token, NULL));
    is_stopping = true;
    for (int i = 0; i < FIBERS; i++) {
        CHECK_EQUAL(releases, 0);
        resume(i);
    }
    CHECK(releases == 1 && afters == 50 * FIBERS);
    free(stacks);
}

static pthread_barrier_t all_inside;

static void meet(long thread) {
    pthread_barrier_wait(&all_inside);
    if (thread == 0) CHECK(aspect_remove(token, NULL));
    pthread_barrier_wait(&all_inside);
    CHECK_EQUAL(releases, 0);
}

static void enter(int thread) { call(meet, thread); }

int main(void) {
    check_heap_is_counted();
    Class cls = make_class("NSObject", "Performer");
    ADD_METHOD(cls, "perform::", perform, "v@:^?q");
    sel = sel_registerName("perform::");
    object = class_createInstance(cls, 0);

    hook();
    call(descend, 1);
    CHECK_EQUAL(releases, DEPTH);

    hook();
    check_stack_of_a_level();
    afters = 0;
    take_turns();

    pthread_barrier_init(&all_inside, NULL, THREADS);
    for (int round = 0; round < 2; round++) {
        hook();
        race(THREADS, enter);
        CHECK(releases == 1 && afters == THREADS);
    }

    afters = 0;
    CHECK(aspect_hookClass(cls, sel, AspectPositionAfter, count_if_gone, NULL, NULL, NULL));
    call(release_at_the_bottom, 1);
    CHECK_EQUAL(afters, DEPTH);
}
