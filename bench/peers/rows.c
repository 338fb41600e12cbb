// The work that is timed on every runtime. Each row checks its own results.
#include "peer.h"

typedef long (*Step)(id, SEL, long);
typedef id (*Get)(id, SEL);
typedef void (*Put)(id, SEL, const void *);
static const char STEP_TYPES[] = "q24@0:8q16";

static long up(UNUSED id self, UNUSED SEL sel, long value) { return value + 1; }
static long down(UNUSED id self, UNUSED SEL sel, long value) { return value - 1; }

static SEL named(const char *name) { return peer.sel_registerName(name); }

static SEL nth_selector(long index) {
    static SEL made[32768];
    char name[32];
    if (made[index]) return made[index];
    sprintf(name, "step%ld:", index);
    return made[index] = named(name);
}

// A registered subclass that has the selectors `first`, `first + stride` and so on.
static Class subclass(Class superclass, long first, long stride, int methods) {
    static int made;
    char name[32];
    sprintf(name, "BenchmarkClass%d", made++);
    Class cls = peer.objc_allocateClassPair(superclass, name, 0);
    for (int i = 0; i < methods; i++)
        peer.class_addMethod(cls, nth_selector(first + i * stride), (IMP)up, STEP_TYPES);
    peer.objc_registerClassPair(cls);
    return cls;
}

static id instance(Class cls) {
    if (!peer.objc_getClass("NSObject")) return peer.class_createInstance(cls, 0);
    return SEND(Get, (id)cls, named("alloc"));
}

static id stepper(void) {
    id object = instance(subclass(peer.root, 0, 1, 1));
    VERIFY(SEND(Step, object, nth_selector(0), 0) == 1);
    return object;
}

static double send_one(void) {
    id object = stepper();
    SEL sel = nth_selector(0);
    Step send = (Step)peer.send;
    IMP (*look_up)(id, SEL) = peer.look_up;
    long value = 0;
    double time = send ? EACH(value = send(object, sel, value))
                       : EACH(value = ((Step)look_up(object, sel))(object, sel, value));
    VERIFY(value == 1000000);
    return time;
}

// More classes and selectors than the CPU's nearest caches hold, in no order.
static double send_many(void) {
    enum { CLASSES = 1024, METHODS = 16, CALLS = CLASSES * METHODS };
    static id objects[CALLS];
    static SEL selectors[CALLS];
    for (int c = 0, filled = 0; c < CLASSES; c++) {
        long first = rand() % 4000, stride = 1 + rand() % 250;
        id object = instance(subclass(peer.root, first, stride, METHODS));
        for (int m = 0; m < METHODS; m++, filled++) {
            int place = rand() % (filled + 1);
            objects[filled] = objects[place], selectors[filled] = selectors[place];
            objects[place] = object, selectors[place] = nth_selector(first + m * stride);
        }
    }
    long value = 0;
    double time = BEST_OF(50, CALLS, value = SEND(Step, objects[pass], selectors[pass], value));
    VERIFY(value == 50 * CALLS);
    return time;
}

static double responds(void) {
    Class cls = stepper()->isa;
    SEL questions[] = {nth_selector(1), nth_selector(0)};
    long yes = 0;
    double time = EACH(yes += peer.class_respondsToSelector(cls, questions[pass & 1]));
    VERIFY(yes == 500000);
    return time;
}

static double selector_by_name(void) {
    static const char NAME[] = "initWithContentsOfFile:encoding:";
    SEL sel = named(NAME);
    return EACH(VERIFY(peer.sel_registerName(NAME) == sel));
}

static double class_by_name(void) {
    Class cls = subclass(peer.root, 0, 0, 0);
    return EACH(VERIFY(peer.objc_getClass("BenchmarkClass0") == cls));
}

static double create_and_dispose(void) {
    Class cls = stepper()->isa;
    return EACH(peer.object_dispose(peer.class_createInstance(cls, 0)));
}

static double retain_and_release(void) {
    id object = stepper();
    return peer.objc_retain ? EACH(peer.objc_release(peer.objc_retain(object))) : 0;
}

static double autorelease(void) {
    if (!peer.objc_autorelease) return 0;
    id object = stepper();
    return BEST_OF(100, 100, {
        void *pool = peer.objc_autoreleasePoolPush();
        for (int i = 0; i < 64; i++) peer.objc_autorelease(peer.objc_retain(object));
        peer.objc_autoreleasePoolPop(pool);
    }) / 64;
}

enum { WEAK_LOADS = 100000 };

static void *load_weakly(void *variable) {
    for (int i = 0; i < WEAK_LOADS; i++) {
        id object = peer.objc_loadWeakRetained(variable);
        VERIFY(object);
        peer.objc_release(object);
    }
    return NULL;
}

static double weak_loads(int threads) {
    static id variables[2][16];  // A cache line each.
    if (!peer.objc_initWeak) return 0;
    for (int i = 0; i < threads; i++) peer.objc_initWeak(variables[i], stepper());
    return time_threads(threads, load_weakly, (void *[]){variables[0], variables[1]}) / WEAK_LOADS;
}

static double weak_load(void) { return weak_loads(1); }
static double weak_load_in_two_threads(void) { return weak_loads(2); }

static double associate(void) {
    if (!peer.objc_setAssociatedObject) return 0;
    id owner = stepper(), values[] = {stepper(), stepper()};
    return EACH({
        peer.objc_setAssociatedObject(owner, &peer, values[pass & 1], OBJC_ASSOCIATION_RETAIN_NONATOMIC);
        VERIFY(peer.objc_getAssociatedObject(owner, &peer) == values[pass & 1]);
    });
}

static double synchronize(void) {
    id object = stepper();
    return EACH(VERIFY(peer.objc_sync_enter(object) + peer.objc_sync_exit(object) == 0));
}

// The last of a thousand objects, each of its own subclass of `base`, and each messaged.
static id last_heir(Class base) {
    id heir = nil;
    for (int i = 0; i < 1000; i++) {
        heir = instance(subclass(base, 0, 0, 0));
        VERIFY(SEND(Step, heir, nth_selector(0), 0) == 1);
    }
    return heir;
}

static double swizzle(void) {
    Class base = subclass(peer.root, 0, 1, 1);
    id heir = last_heir(base);
    SEL sel = nth_selector(0);
    Method method = peer.class_getInstanceMethod(base, sel);
    return BEST_OF(10, 100, {
        peer.method_setImplementation(method, pass & 1 ? (IMP)up : (IMP)down);
        VERIFY(SEND(Step, heir, sel, 0) == (pass & 1 ? 1 : -1));
    });
}

static double add_to_base(void) {
    Class base = subclass(peer.root, 0, 1, 1);
    id heir = last_heir(base);
    long next = 1;
    return BEST_OF(8, 8, {
        SEL sel = nth_selector(next++);
        peer.class_addMethod(base, sel, (IMP)down, STEP_TYPES);
        VERIFY(SEND(Step, heir, sel, 0) == -1);
    });
}

// Classes of 20 methods, of which 5 are used, under a base of 200.
static double build_classes(double (*gauge)(void)) {
    enum { CLASSES = 2000 };
    for (int i = 0; i < 20000; i++) nth_selector(i);
    Class base = subclass(peer.root, 0, 1, 200);
    double before = gauge();
    for (int c = 0; c < CLASSES; c++) {
        long first = rand() % 10000, stride = 1 + rand() % 500;
        id object = instance(subclass(base, first, stride, 20));
        for (int m = 0; m < 5; m++) VERIFY(SEND(Step, object, nth_selector(first + m * stride), 0) == 1);
    }
    return (gauge() - before) / CLASSES;
}

static double class_time(void) { return build_classes(nanoseconds); }
static double class_bytes(void) { return build_classes(heap_bytes); }

static id signature, real_object;
static SEL invoke_with_target;

// Gives false if there is no NSInvocation.
static bool prepare_invocations(void) {
    id signatures = (id)peer.objc_getClass("NSMethodSignature");
    if (!signatures) return false;
    SEND(Get, (id)peer.objc_getClass("NSAutoreleasePool"), named("new"));
    signature = SEND(id (*)(id, SEL, const char *), signatures, named("signatureWithObjCTypes:"), STEP_TYPES);
    real_object = stepper();
    invoke_with_target = named("invokeWithTarget:");
    return true;
}

static double invoke(void) {
    if (!prepare_invocations()) return 0;
    id call = SEND(id (*)(id, SEL, id), (id)peer.objc_getClass("NSInvocation"),
                   named("invocationWithMethodSignature:"), signature);
    long value = 6;
    SEND(Put, call, named("setSelector:"), nth_selector(0));
    SEND(Put, call, named("setTarget:"), real_object);
    SEND(void (*)(id, SEL, long *, long), call, named("setArgument:atIndex:"), &value, 2);
    SEL sel = named("invoke");
    double time = BEST_OF(50, 5000, SEND(void (*)(id, SEL), call, sel));
    SEND(void (*)(id, SEL, long *), call, named("getReturnValue:"), &value);
    VERIFY(value == 7);
    return time;
}

static id give_signature(UNUSED id self, UNUSED SEL sel, UNUSED SEL asked) { return signature; }
static void pass_on(UNUSED id self, UNUSED SEL sel, id call) { SEND(Put, call, invoke_with_target, real_object); }

static double forward(void) {
    if (!prepare_invocations()) return 0;
    Class cls = subclass(peer.root, 0, 0, 0), pools = peer.objc_getClass("NSAutoreleasePool");
    peer.class_addMethod(cls, named("methodSignatureForSelector:"), (IMP)give_signature, "@24@0:8:16");
    peer.class_addMethod(cls, named("forwardInvocation:"), (IMP)pass_on, "v24@0:8@16");
    id proxy = instance(cls);
    SEL sel = nth_selector(0), create = named("new"), drain = named("release");
    return BEST_OF(50, 5, {
        id pool = SEND(Get, (id)pools, create);
        for (long i = 0; i < 64; i++) VERIFY(SEND(Step, proxy, sel, i) == i + 1);
        SEND(void (*)(id, SEL), pool, drain);
    }) / 64;
}

const struct row ROWS[] = {
    {"send", send_one, 0.85},
    {"send, 1,000 classes", send_many, 0.8},
    {"responds to selector", responds, 0.9},
    {"selector by name", selector_by_name, 0.5},
    {"class by name", class_by_name, 0.7},
    {"create and dispose", create_and_dispose, 0.6},
    {"retain and release", retain_and_release, 0.35},
    {"autorelease", autorelease, 0.4},
    {"weak load", weak_load, 0.5},
    {"weak load, two threads", weak_load_in_two_threads, 0.3},
    {"associate", associate, 0.6},
    {"synchronize", synchronize, 0.9},
    {"swizzle", swizzle, 2},
    {"add method to base", add_to_base, 0.2},
    {"build a class", class_time, 0.1},
    {"bytes for a class", class_bytes, 0.2},
    {"invoke", invoke, 0.2},
    {"forward", forward, 0.1},
};
const size_t ROW_COUNT = COUNT_OF(ROWS);
