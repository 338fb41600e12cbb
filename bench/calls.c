// What sends and hooks cost beside a C call, and how two threads fare beside one. Every hooked row
// has one before and one after hook, unless it names one.
#define NDEBUG
#include <objc/aspects.h>
#include <objc/blocks.h>
#include <objc/objc-sync.h>
#include <objc/typed.h>

#include "../c-tests/forwarding/aspects_recipe.h"
#include "measure.h"

typedef long (*Step)(id, SEL, long);
typedef struct { double x, y; } Point;
typedef struct { long a, b, c, d; } Box;

long bare_jump(id self, SEL target, long value);

static long up(UNUSED id self, UNUSED SEL sel, long value) { return value + 1; }
static double up_double(UNUSED id self, UNUSED SEL sel, double value) { return value + 1; }
static Point up_point(UNUSED id self, UNUSED SEL sel, Point point) { return (Point){point.x + 1, 0}; }
static Box up_box(UNUSED id self, UNUSED SEL sel, Box box) { return (Box){box.a + 1, 0, 0, 0}; }
static long up_last(UNUSED id self, UNUSED SEL sel, long a, long b, long c, long d, long e, long f) {
    return a + b + c + d + e + f;
}

static Class cls;
static id object;
static SEL sel;
static _Thread_local long handled;

static void count(UNUSED aspect_info_t *info, UNUSED void *context) { handled++; }
static void count_invocation(UNUSED id invocation, UNUSED void *context) { handled++; }
static void count_in_block(UNUSED void *block, UNUSED id info, long value) { handled += value >= 0; }

static void define(IMP imp, const char *types) {
    cls = objc_allocateClassPair(objc_getClass("NSObject"), "Stepper", 0);
    class_addMethod(cls, sel = sel_registerName("step:"), imp, types);
    objc_registerClassPair(cls);
    object = class_createInstance(cls, 0);
}

static const unsigned POSITIONS[] = {AspectPositionBefore, AspectPositionAfter};

static void define_hooked(IMP imp, const char *types) {
    define(imp, types);
    for (int i = 0; i < 2; i++) VERIFY(aspect_hookClass(cls, sel, POSITIONS[i], count, NULL, NULL, NULL));
}

static void hook_object(id target) {
    for (int i = 0; i < 2; i++) VERIFY(aspect_hookObject(target, sel, POSITIONS[i], count, NULL, NULL, NULL));
}

// Times `statement`, which must add one to `progress`, and run that many hooks.
#define TIME_STEPS(hooks, progress, statement)                       \
    __extension__({                                                  \
        double time_ = EACH(statement);                              \
        VERIFY((progress) == 1000000 && handled == (hooks) * 1000000); \
        time_;                                                       \
    })

static double time_calls(Step volatile hidden, SEL argument, long hooks) {
    Step call = hidden;
    id receiver = object;
    long value = 0;
    return TIME_STEPS(hooks, value, value = call(receiver, argument, value));
}

static double time_sends(long hooks) { return time_calls((Step)objc_msgSend, sel, hooks); }

static double c_call(void) { return time_calls(up, NULL, 0); }

static double jump(void) {
    static const Step TARGET = up;
    return time_calls(bare_jump, (SEL)&TARGET, 0);
}

static double send_plain(void) {
    define((IMP)up, "q@:q");
    return time_sends(0);
}

// A program's own cast, which unlike the rows above calls objc_msgSend by name.
static double send_cast(void) {
    define((IMP)up, "q@:q");
    id receiver = object;
    long value = 0;
    return TIME_STEPS(0, value, value = ((Step)objc_msgSend)(receiver, sel, value));
}

static double send_typed(void) {
    define((IMP)up, "q@:q");
    id receiver = object;
    long value = 0;
    return TIME_STEPS(0, value, value = OBJRT_SEND(long, receiver, "step:", value));
}

static double send_to_unhooked_sibling(void) {
    define((IMP)up, "q@:q");
    hook_object(class_createInstance(cls, 0));
    return time_sends(0);
}

static double send_after_removal(void) {
    define((IMP)up, "q@:q");
    aspect_token_t token = aspect_hookClass(cls, sel, AspectPositionBefore, count, NULL, NULL, NULL);
    VERIFY(((Step)objc_msgSend)(object, sel, 0) == 1 && handled-- == 1 && aspect_remove(token, NULL));
    return time_sends(0);
}

static double class_hooks(void) {
    define_hooked((IMP)up, "q@:q");
    return time_sends(2);
}

static double object_hooks(void) {
    define((IMP)up, "q@:q");
    hook_object(object);
    return time_sends(2);
}

static double with_one_hook(unsigned position, aspect_handler_t handler) {
    define((IMP)up, "q@:q");
    VERIFY(aspect_hookClass(cls, sel, position, handler, NULL, NULL, NULL));
    return time_sends(1);
}

static void count_and_invoke(aspect_info_t *info, UNUSED void *context) {
    handled++;
    aspect_invokeOriginal(info);
}

static void count_and_read(aspect_info_t *info, UNUSED void *context) {
    long value;
    handled += aspect_getArgument(info, 2, &value) && aspect_getInstance(info);
}

static double before_hook(void) { return with_one_hook(AspectPositionBefore, count); }
static double instead_hook(void) { return with_one_hook(AspectPositionInstead, count_and_invoke); }
static double reading_hook(void) { return with_one_hook(AspectPositionAfter, count_and_read); }

static double with_double(void) {
    define_hooked((IMP)up_double, "d@:d");
    double value = 0;
    return TIME_STEPS(2, value, value = ((__typeof__(&up_double))objc_msgSend)(object, sel, value));
}

static double with_point(void) {
    define_hooked((IMP)up_point, "{Point=dd}@:{Point=dd}");
    Point value = {0};
    return TIME_STEPS(2, value.x, value = ((__typeof__(&up_point))objc_msgSend)(object, sel, value));
}

static double with_box(void) {
    define_hooked((IMP)up_box, "{Box=qqqq}@:{Box=qqqq}");
    Box value = {0};
    return TIME_STEPS(2, value.a, value = ((__typeof__(&up_box))objc_msgSend_stret)(object, sel, value));
}

static double with_stack_arguments(void) {
    define_hooked((IMP)up_last, "q@:qqqqqq");
    long value = 0;
    return TIME_STEPS(2, value, value = ((__typeof__(&up_last))objc_msgSend)(object, sel, 1, 0, 0, 0, 0, value));
}

static double block_hooks(void) {
    enum { GLOBAL_WITH_SIGNATURE = 0x50000000 };
    static const struct { size_t reserved, size; const char *types; } DESCRIPTOR = {0, 32, "v@?@q"};
    static struct { void *isa; long flags; IMP invoke; const void *descriptor; } block = {
        _NSConcreteGlobalBlock, GLOBAL_WITH_SIGNATURE, (IMP)count_in_block, &DESCRIPTOR};
    define((IMP)up, "q@:q");
    for (int i = 0; i < 2; i++) VERIFY(aspect_hookClassWithBlock(cls, sel, POSITIONS[i], (id)&block, NULL));
    return time_sends(2);
}

// Each option is on the after hook.
static double with_option(unsigned option) {
    VERIFY(aspect_hookClass(cls, sel, AspectPositionBefore, count, NULL, NULL, NULL));
    VERIFY(aspect_hookClass(cls, sel, AspectPositionAfter | option, count, NULL, NULL, NULL));
    return time_sends(2);
}

static double always(void) { return define((IMP)up, "q@:q"), with_option(AspectOptionAlways); }
static double no_reentry(void) { return define((IMP)up, "q@:q"), with_option(AspectOptionNoReentry); }

static double overrides(void) {
    define((IMP)up, "q@:q");
    Class subclass = objc_allocateClassPair(cls, "Overrider", 0);
    class_addMethod(subclass, sel, (IMP)up, "q@:q");
    objc_registerClassPair(subclass);
    object = class_createInstance(subclass, 0);
    for (int i = 0; i < 2; i++)
        VERIFY(aspect_hookClass(cls, sel, POSITIONS[i] | AspectOptionOverrides, count, NULL, NULL, NULL));
    return time_sends(2);
}

static double optional_method(void) {
    define((IMP)up, "q@:q");
    Protocol *protocol = objc_allocateProtocol("Skipping");
    protocol_addMethodDescription(protocol, sel = sel_registerName("skip:"), "q@:q", NO, YES);
    objc_registerProtocol(protocol);
    class_addProtocol(cls, protocol);
    for (int i = 0; i < 2; i++)
        VERIFY(aspect_hookClass(cls, sel, POSITIONS[i] | AspectOptionOptionalMethod, count, NULL, NULL, NULL));
    Step volatile hidden = (Step)objc_msgSend;
    Step call = hidden;
    long value = 0;
    return TIME_STEPS(2, value, value += call(object, sel, value) + 1);
}

static double with_pattern(const char *pattern, long hooks) {
    define((IMP)up, "q@:q");
    for (int i = 0; i < 2; i++) VERIFY(aspect_hookMatching(pattern, POSITIONS[i], count, NULL, NULL, NULL));
    return time_sends(hooks);
}

static double pattern_hooks(void) { return with_pattern("-[Step* step*]", 2); }
static double send_unmatched(void) { return with_pattern("-[Step* skip*]", 0); }

static double send_paused(void) {
    define((IMP)up, "q@:q");
    VERIFY(aspect_setEnabled(aspect_hookClass(cls, sel, AspectPositionBefore, count, NULL, NULL, NULL), NO));
    VERIFY(aspect_setEnabled(aspect_hookObject(object, sel, AspectPositionAfter, count, NULL, NULL, NULL), NO));
    return time_sends(0);
}

static double aspects_recipe(void) {
    define((IMP)up, "q@:q");
    VERIFY(recipe_hook((id)cls, sel, RECIPE_BEFORE, count_invocation, NULL));
    VERIFY(recipe_hook((id)cls, sel, RECIPE_AFTER, count_invocation, NULL));
    return time_sends(2);
}

static const struct row {
    const char *name;
    double (*measure)(void);
    double goal; // In C calls, or zero.
} ROWS[] = {
    {"C call", c_call, 0},
    {"one bare jump", jump, 0},
    {"send", send_plain, 0},
    {"send, cast by hand", send_cast, 0},
    {"send, OBJRT_SEND with NDEBUG", send_typed, 0},
    {"send, beside a hooked object", send_to_unhooked_sibling, 0},
    {"send, last hook removed", send_after_removal, 0},
    {"send, hooks paused", send_paused, 0},
    {"send, pattern not matched", send_unmatched, 0},
    {"class hooks", class_hooks, 6},
    {"object hooks", object_hooks, 7},
    {"a before hook", before_hook, 5},
    {"an instead hook", instead_hook, 0},
    {"an after hook that reads the call", reading_hook, 0},
    {"class hooks, double", with_double, 0},
    {"class hooks, struct in registers", with_point, 0},
    {"class hooks, struct in memory", with_box, 0},
    {"class hooks, stack arguments", with_stack_arguments, 0},
    {"class hooks, blocks", block_hooks, 0},
    {"class hooks, Always", always, 0},
    {"class hooks, NoReentry", no_reentry, 0},
    {"class hooks, Overrides", overrides, 0},
    {"class hooks, OptionalMethod", optional_method, 0},
    {"pattern hooks", pattern_hooks, 0},
    {"the Aspects recipe", aspects_recipe, 0},
};

static void run_row(const void *row, double *figure) { *figure = ((const struct row *)row)->measure(); }

static void *send_hooked(void *receiver) {
    for (long i = 0; i < 1000000; i++) VERIFY(((Step)objc_msgSend)(receiver, sel, i) == i + 1);
    return NULL;
}

static void *use_own_objects(void *own_class) {
    for (int i = 0; i < 50000; i++) {
        id own = class_createInstance(own_class, 0), weak;
        objc_initWeak(&weak, own);
        objc_release(objc_loadWeakRetained(&weak));
        objc_setAssociatedObject(own, &cls, own, OBJC_ASSOCIATION_ASSIGN);
        VERIFY(objc_sync_enter(own) + objc_sync_exit(own) == 0);
        objc_release(own);
        VERIFY(objc_loadWeakRetained(&weak) == nil);
    }
    return NULL;
}

static void run_threads(UNUSED const void *unused, double *figures) {
    define_hooked((IMP)up, "q@:q");
    Class plain = objc_getClass("NSObject");
    for (int threads = 1; threads <= 2; threads++) {
        figures[threads - 1] = time_threads(threads, send_hooked, (void *[]){object, object});
        figures[threads + 1] = time_threads(threads, use_own_objects, (void *[]){plain, plain});
        figures[threads + 3] = time_threads(threads, use_own_objects, (void *[]){cls, cls});
    }
}

int main(void) {
    double times[COUNT_OF(ROWS)] = {0}, threaded[6] = {0};
    for (int round = 0; round < rounds(); round++) {
        progress("calls", round);
        for (size_t i = 0; i < COUNT_OF(ROWS); i++) measure_in_child(run_row, &ROWS[i], &times[i], 1);
        measure_in_child(run_threads, NULL, threaded, 6);
    }
    printf("%-36s %8s %8s %6s\n", "", "ns", "C calls", "goal");
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        double calls = times[i] / times[0], goal = ROWS[i].goal;
        printf("%-36s %8.1f %8.1f", ROWS[i].name, times[i], calls);
        if (goal > 0) printf(" %6.1f%s", goal, calls > goal ? "  missed" : "");
        putchar('\n');
    }
    printf("Each of two threads goes %.2f as fast as one alone on one hooked method,\n"
           "%.2f as fast on objects of its own, and %.2f if their class is hooked.\n",
           threaded[0] / threaded[1], threaded[2] / threaded[3], threaded[4] / threaded[5]);
    return 0;
}
