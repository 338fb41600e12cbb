// The work that is timed on every runtime. Each row checks its own results.
#include "subjects.h"

static double send_one(void) {
    id object = stepper();
    SEL sel = nth_selector(0);
    Step send = (Step)peer.send;
    IMP (*look_up)(id, SEL) = peer.objc_msg_lookup;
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

// The fifth of a line of empty subclasses.
static Class descendant(Class cls) {
    for (int i = 0; i < 5; i++) cls = subclass(cls, 0, 0, 0);
    return cls;
}

static double inherited_method(void) {
    Class cls = descendant(subclass(peer.root, 0, 1, 50));
    SEL sel = nth_selector(20);
    VERIFY(SEND(Step, instance(cls), sel, 0) == 1);
    return EACH(VERIFY(peer.class_getInstanceMethod(cls, sel)));
}

static double inherited_imp(void) {
    Class cls = descendant(subclass(peer.root, 0, 1, 50));
    SEL sel = nth_selector(20);
    VERIFY(SEND(Step, instance(cls), sel, 0) == 1);
    return EACH(VERIFY(peer.class_getMethodImplementation(cls, sel) == (IMP)up));
}

static double inherited_ivar(void) {
    Class cls = descendant(class_with_ivars());
    return EACH(VERIFY(peer.class_getInstanceVariable(cls, "_owner")));
}

static double method_list(void) {
    Class cls = subclass(peer.root, 0, 1, 50);
    unsigned count;
    return BEST_OF(100, 1000, VERIFY(freed(peer.class_copyMethodList(cls, &count)) && count == 50));
}

static double conforms(void) {
    if (!peer.objc_allocateProtocol) return 0;
    Class cls = stepper()->isa;
    Protocol *protocol = peer.objc_allocateProtocol("Stepping");
    peer.objc_registerProtocol(protocol);
    peer.class_addProtocol(cls, protocol);
    return EACH(VERIFY(peer.class_conformsToProtocol(cls, protocol)));
}

static double typed_selector(void) {
    if (!peer.sel_getTypedSelector) return 0;
    for (int i = 0; i < 500; i++) subclass(peer.root, i, 1, 1);
    peer.sel_registerTypedName("step250:", STEP_TYPES);
    return EACH(VERIFY(peer.sel_getTypedSelector("step250:")));
}

static double set_class(void) {
    id object = stepper();
    Class classes[] = {subclass(object->isa, 0, 0, 0), object->isa};
    return EACH(VERIFY(peer.object_setClass(object, classes[pass & 1]) == classes[~pass & 1]));
}

static double weakly_held_life(void) {
    if (!peer.objc_initWeak) return 0;
    Class cls = stepper()->isa;
    return BEST_OF(100, 2000, {
        id object = peer.class_createInstance(cls, 0), variable;
        VERIFY(peer.objc_initWeak(&variable, object) == object);
        peer.objc_destroyWeak(&variable);
        peer.object_dispose(object);
    });
}

static double atomic_property(void) {
    if (!peer.objc_setProperty_atomic) return 0;
    id owner = instance(class_with_ivars()), values[] = {stepper(), stepper()};
    ptrdiff_t offset = peer.ivar_getOffset(peer.class_getInstanceVariable(owner->isa, "_owner"));
    return BEST_OF(100, 50, {
        void *pool = peer.objc_autoreleasePoolPush();
        for (int i = 0; i < 64; i++) {
            peer.objc_setProperty_atomic(owner, NULL, values[i & 1], offset);
            VERIFY(peer.objc_getProperty(owner, NULL, offset, YES) == values[i & 1]);
        }
        peer.objc_autoreleasePoolPop(pool);
    }) / 64;
}

static double copy_block(void) {
    if (!peer.imp_implementationWithBlock) return 0;
    struct adder literal = adder_on_stack(3);
    return EACH({
        struct adder *copy = peer._Block_copy(&literal);
        VERIFY(copy != &literal && copy->addend == 3);
        peer._Block_release(copy);
    });
}

static double block_as_imp(void) {
    if (!peer.imp_implementationWithBlock) return 0;
    struct adder literal = adder_on_stack(3);
    id block = peer._Block_copy(&literal);
    return BEST_OF(100, 2000, {
        IMP imp = peer.imp_implementationWithBlock(block);
        VERIFY(((Step)imp)(nil, NULL, pass) == pass + 3);
        peer.imp_removeBlock(imp);
    });
}

static id signature, real_object;
static SEL invoke_with_target;

// Gives false if there is no NSInvocation.
static bool prepare_invocations(const char *types) {
    id signatures = (id)peer.objc_getClass("NSMethodSignature");
    if (!signatures) return false;
    SEND(Get, (id)peer.objc_getClass("NSAutoreleasePool"), named("new"));
    signature = SEND(id (*)(id, SEL, const char *), signatures, named("signatureWithObjCTypes:"), types);
    real_object = stepper();
    invoke_with_target = named("invokeWithTarget:");
    return true;
}

// Each of the method's arguments is 6, and it must return 1 more than their sum.
static double time_invocation(SEL method, long arguments) {
    id call = SEND(id (*)(id, SEL, id), (id)peer.objc_getClass("NSInvocation"),
                   named("invocationWithMethodSignature:"), signature);
    long value = 6;
    SEND(Put, call, named("setSelector:"), method);
    SEND(Put, call, named("setTarget:"), real_object);
    for (long i = 0; i < arguments; i++)
        SEND(void (*)(id, SEL, long *, long), call, named("setArgument:atIndex:"), &value, 2 + i);
    SEL sel = named("invoke");
    double time = BEST_OF(50, 5000, SEND(void (*)(id, SEL), call, sel));
    SEND(void (*)(id, SEL, long *), call, named("getReturnValue:"), &value);
    VERIFY(value == 6 * arguments + 1);
    return time;
}

static double invoke(void) { return prepare_invocations(STEP_TYPES) ? time_invocation(nth_selector(0), 1) : 0; }

static long up_from_sum(UNUSED id self, UNUSED SEL sel, long a, long b, long c, long d, long e, long f,
                        long g, long h) {
    return a + b + c + d + e + f + g + h + 1;
}

static double invoke_with_stack(void) {
    static const char TYPES[] = "q@:qqqqqqqq";
    if (!prepare_invocations(TYPES)) return 0;
    SEL sel = named("sum::::::::");
    peer.class_addMethod(real_object->isa, sel, (IMP)up_from_sum, TYPES);
    return time_invocation(sel, 8);
}

static id give_signature(UNUSED id self, UNUSED SEL sel, UNUSED SEL asked) { return signature; }
typedef struct { long first, second, third, fourth; } Record;

static long up_from_record(UNUSED id self, UNUSED SEL sel, long value, Record record) {
    return value + record.first + 1;
}

// The struct is left as zeros.
static double invoke_with_struct(void) {
    static const char TYPES[] = "q@:q{Record=qqqq}";
    if (!prepare_invocations(TYPES)) return 0;
    SEL sel = named("add:to:");
    peer.class_addMethod(real_object->isa, sel, (IMP)up_from_record, TYPES);
    return time_invocation(sel, 1);
}

static void pass_on(UNUSED id self, UNUSED SEL sel, id call) { SEND(Put, call, invoke_with_target, real_object); }

static double forward(void) {
    if (!prepare_invocations(STEP_TYPES)) return 0;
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
    {"send", send_one, 1.05},
    {"send, 1,000 classes", send_many, 0.8},
    {"responds to selector", responds, 0.9},
    {"selector by name", selector_by_name, 0.5},
    {"class by name", class_by_name, 0.7},
    {"typed selector by name", typed_selector, 0.9},
    {"inherited method", inherited_method, 0.9},
    {"inherited IMP", inherited_imp, 0.9},
    {"inherited ivar by name", inherited_ivar, 0.9},
    {"list 50 methods", method_list, 0.9},
    {"conforms to protocol", conforms, 0.9},
    {"set class", set_class, 1.2},
    {"create and dispose", create_and_dispose, 0.6},
    {"retain and release", retain_and_release, 0.35},
    {"autorelease", autorelease, 0.4},
    {"weak load", weak_load, 0.5},
    {"weak load, two threads", weak_load_in_two_threads, 0.3},
    {"life, held weakly", weakly_held_life, 0.5},
    {"atomic property", atomic_property, 0.3},
    {"copy a block", copy_block, 0.6},
    {"block as IMP", block_as_imp, 0.9},
    {"associate", associate, 0.6},
    {"synchronize", synchronize, 0.9},
    {"swizzle", swizzle, 2},
    {"add method to base", add_to_base, 0.2},
    {"build a class", class_time, 0.1},
    {"bytes for a class", class_bytes, 0.2},
    {"invoke", invoke, 0.2},
    {"invoke, stack arguments", invoke_with_stack, 0.2},
    {"invoke, large struct", invoke_with_struct, 1},
    {"forward", forward, 0.1},
};
const size_t ROW_COUNT = COUNT_OF(ROWS);
