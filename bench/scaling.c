// What one operation costs, in time and in memory, with some of a thing and with ten times as many.
#include <objc/aspects.h>
#include <objc/blocks.h>
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <objc/objc-gcc.h>
#include <objc/objc-sync.h>
#include <pthread.h>

// The larger runs outlast a time slice, so wall time would charge them alone for other processes.
#define MEASURED_CLOCK CLOCK_THREAD_CPUTIME_ID
#include "measure.h"

enum { MOST = 100000 };

static Class base, deepest;
static id owner, objects[MOST];
static SEL ping, selectors[MOST];
static Protocol *declared, *protocols[MOST];
static IMP imps[MOST];
static char names[MOST][24];
static long count;

static id self_of(id self, UNUSED SEL sel) { return self; }
static void ignore(UNUSED aspect_info_t *info, UNUSED void *context) {}

static void send_to(id receiver, SEL sel) { VERIFY(((id (*)(id, SEL))objc_msgSend)(receiver, sel) == receiver); }

static Class subclass(Class superclass, const char *name) {
    Class cls = objc_allocateClassPair(superclass, name, 0);
    objc_registerClassPair(cls);
    return cls;
}

static void add_class(long i) { send_to((id)subclass(base, names[i]), ping); }
static void find_class(long i) { VERIFY(objc_getClass(names[i])); }

static void intern(long i) { selectors[i] = sel_registerName(names[i]); }
static void call_method(long i) { send_to(owner, selectors[i]); }

static void add_method(long i) {
    intern(i);
    class_addMethod(base, selectors[i], (IMP)self_of, "@@:");
    call_method(i);
}

static void deepen(long i) {
    deepest = subclass(deepest, names[i]);
    send_to(owner = class_createInstance(deepest, 0), ping);
}

static void use_deepest(UNUSED long i) {
    id object = class_createInstance(deepest, 0);
    send_to(object, ping);
    objc_release(object);
}

static void refer_weakly(long i) { objc_initWeak(&objects[i], owner); }

static void refer_again(long i) {
    objc_destroyWeak(&objects[i]);
    refer_weakly(i);
}

static void add_key(long i) { objc_setAssociatedObject(owner, names[i], owner, OBJC_ASSOCIATION_ASSIGN); }
static void read_key(long i) { VERIFY(objc_getAssociatedObject(owner, names[i]) == owner); }

static void add_object(long i) { objects[i] = class_createInstance(base, 0); }

static void replace_object(long i) {
    objc_release(objects[i]);
    add_object(i);
}

static void add_hooked_class(long i) {
    VERIFY(aspect_hookClass(subclass(base, names[i]), ping, AspectPositionAfter, ignore, NULL, NULL, NULL));
}

static void hook_and_unhook_class(long i) {
    aspect_token_t token = aspect_hookClass(objc_getClass(names[i]), ping, 0, ignore, NULL, NULL, NULL);
    VERIFY(aspect_remove(token, NULL));
}

static void add_hooked_object(long i) {
    add_object(i);
    VERIFY(aspect_hookObject(objects[i], ping, AspectPositionAfter, ignore, NULL, NULL, NULL));
}

static void replace_hooked_object(long i) {
    objc_release(objects[i]);
    add_hooked_object(i);
}

static void begin_class(void) { deepest = objc_allocateClassPair(base, "Unfinished", 0); }
static void add_ivar(long i) { VERIFY(class_addIvar(deepest, names[i], 8, 3, "q")); }
static void find_ivar(long i) { VERIFY(class_getInstanceVariable(deepest, names[i])); }

static void add_property(long i) { VERIFY(class_addProperty(base, names[i], &(objc_property_attribute_t){"T", "q"}, 1)); }
static void find_property(long i) { VERIFY(class_getProperty(base, names[i])); }

static void adopt_new_protocol(long i, Protocol *parent) {
    protocols[i] = objc_allocateProtocol(names[i]);
    if (parent) protocol_addProtocol(protocols[i], parent);
    objc_registerProtocol(protocols[i]);
    VERIFY(class_addProtocol(base, protocols[i]));
}

static void adopt(long i) { adopt_new_protocol(i, NULL); }
static void adopt_heir(long i) { adopt_new_protocol(i, i ? protocols[i - 1] : NULL); }
static void conforms(long i) { VERIFY(class_conformsToProtocol(base, protocols[i])); }

static void begin_protocol(void) { declared = objc_allocateProtocol("Declared"); }

static void declare(long i) {
    intern(i);
    protocol_addMethodDescription(declared, selectors[i], "@@:", YES, YES);
}

static void find_declared(long i) { VERIFY(protocol_getMethodDescription(declared, selectors[i], YES, YES).types); }

static void spell_types(void) {
    for (long i = 0; i < count; i++) sprintf(names[i], "v@:^{Name%d}", (int)i);
}

static void type_selector(long i) { VERIFY(sel_registerTypedName("typed:", names[i])); }
static void find_typed(long i) { VERIFY(sel_getTypedSelector(names[i])); }

static void add_typed_class(long i) {
    intern(i);
    class_addMethod(subclass(base, names[i]), selectors[i], (IMP)self_of, "@@:");
    find_typed(i);
}

static void is_mapped(long i) { VERIFY(sel_isMapped(selectors[i])); }

static void flush_and_send(long i) {
    _objc_flush_caches(base);
    call_method(i);
}

static void hold_monitor(long i) {
    add_object(i);
    VERIFY(objc_sync_enter(objects[i]) == OBJC_SYNC_SUCCESS);
}

static void hold_again(long i) {
    VERIFY(objc_sync_exit(objects[i]) == OBJC_SYNC_SUCCESS && objc_sync_enter(objects[i]) == OBJC_SYNC_SUCCESS);
}

static void add_methods(void) {
    for (long i = 0; i < count; i++) add_method(i);
}

static void hook_selector(long i) { VERIFY(aspect_hookObject(owner, selectors[i], 0, ignore, NULL, NULL, NULL)); }

static id self_of_block(UNUSED void *block, id self) { return self; }

static void hook_method_and_make_imps(void) {
    enum { GLOBAL = 0x10000000 };
    static const struct { size_t reserved, size; } DESCRIPTOR = {0, 32};
    static struct { void *isa; long flags; IMP invoke; const void *descriptor; } block = {
        _NSConcreteGlobalBlock, GLOBAL, (IMP)self_of_block, &DESCRIPTOR};
    for (long i = 0; i < count; i++) VERIFY(imps[i] = imp_implementationWithBlock((id)&block));
    add_method(0);
    VERIFY(aspect_hookClass(base, selectors[0], 0, ignore, NULL, NULL, NULL));
}

static void swizzle_and_fetch(long i) {
    method_setImplementation(class_getInstanceMethod(base, selectors[0]), imps[i]);
    VERIFY(((id (*)(id, SEL))class_getMethodImplementation(base, selectors[0]))(owner, selectors[0]) == owner);
}

static void build_levels(void) {
    for (long i = 0; i < count; i++) deepen(i), objects[i] = owner;
}

static void build_overriding_levels(void) {
    build_levels();
    for (long i = 0; i < count; i++) class_addMethod(object_getClass(objects[i]), ping, (IMP)self_of, "@@:");
}

static void hook_level(long i) {
    VERIFY(aspect_hookClass(object_getClass(objects[i]), ping, AspectOptionAllowHierarchy, ignore, NULL, NULL, NULL));
}

static void hook_level_from_leaf(long i) { hook_level(count - 1 - i); }
static void send_to_level(long i) { send_to(objects[i], ping); }

static pthread_barrier_t all_inside;
static long levels_left;

static void meet(UNUSED aspect_info_t *info, UNUSED void *context) { pthread_barrier_wait(&all_inside); }

static void descend(UNUSED aspect_info_t *info, UNUSED void *context) {
    if (--levels_left) send_to(owner, ping);
}

static void *send_ping(void *receiver) { return send_to(receiver, ping), NULL; }

// Installs a hook on everything, sends each class's own method, and removes the hook.
static void hook_everything(long i) {
    static aspect_token_t token;
    if (!i) VERIFY(token = aspect_hookMatching("*[* *]", AspectPositionBefore, ignore, NULL, NULL, NULL));
    send_to(objects[i], selectors[i]);
    if (i == count - 1) VERIFY(aspect_remove(token, NULL));
}

static void add_classes_with_methods(void) {
    for (long i = 0; i < count; i++) {
        objects[i] = class_createInstance(subclass(base, names[i]), 0);
        intern(i);
        class_addMethod(object_getClass(objects[i]), selectors[i], (IMP)self_of, "@@:");
    }
}

static void send_own_method(long i) { send_to(objects[i], selectors[i]); }

static void burst_of_threads(void) {
    static pthread_t threads[MOST];
    VERIFY(aspect_hookObject(owner, ping, AspectPositionAfter, meet, NULL, NULL, NULL));
    pthread_barrier_init(&all_inside, NULL, count);
    for (long i = 0; i < count; i++) VERIFY(!pthread_create(&threads[i], NULL, send_ping, owner));
    for (long i = 0; i < count; i++) pthread_join(threads[i], NULL);
}

static void burst_of_recursion(void) {
    VERIFY(aspect_hookObject(owner, ping, AspectPositionAfter, descend, NULL, NULL, NULL));
    levels_left = count;
    send_to(owner, ping);
}

static const struct row {
    const char *name;
    long count;
    // `prepare` may be NULL, and is not timed.
    void (*prepare)(void), (*add)(long index), (*use)(long index);
} ROWS[] = {
    {"classes", 1000, NULL, add_class, find_class},
    {"selectors", 10000, NULL, intern, intern},
    {"mapped selectors", 10000, NULL, intern, is_mapped},
    {"typed selectors", 1000, NULL, add_typed_class, find_typed},
    {"typings of one selector", 1000, spell_types, type_selector, type_selector},
    {"methods in a class", 1000, NULL, add_method, call_method},
    {"methods before a flush", 1000, NULL, add_method, flush_and_send},
    {"ivars in a class", 1000, begin_class, add_ivar, find_ivar},
    {"properties in a class", 1000, NULL, add_property, find_property},
    {"protocols of a class", 1000, NULL, adopt, conforms},
    {"protocols in a chain", 100, NULL, adopt_heir, conforms},
    {"methods in a protocol", 1000, begin_protocol, declare, find_declared},
    {"hierarchy depth", 10, NULL, deepen, use_deepest},
    {"weak references to one", 10000, NULL, refer_weakly, refer_again},
    {"keys on one object", 10000, NULL, add_key, read_key},
    {"live objects", 10000, NULL, add_object, replace_object},
    {"monitors held", 1000, NULL, hold_monitor, hold_again},
    {"hooked classes", 1000, NULL, add_hooked_class, hook_and_unhook_class},
    {"hooked objects", 10000, NULL, add_hooked_object, replace_hooked_object},
    {"the same, after threads", 100, burst_of_threads, add_hooked_object, replace_hooked_object},
    {"the same, after nesting", 300, burst_of_recursion, add_hooked_object, replace_hooked_object},
    {"methods under a pattern", 1000, add_classes_with_methods, hook_everything, send_own_method},
    {"hooks on one object", 300, add_methods, hook_selector, call_method},
    {"IMPs of a hooked method", 1000, hook_method_and_make_imps, swizzle_and_fetch, swizzle_and_fetch},
    {"hooked overrides", 30, build_overriding_levels, hook_level, send_to_level},
    {"the same, from the leaf", 30, build_overriding_levels, hook_level_from_leaf, send_to_level},
    {"hooked heirs", 30, build_levels, hook_level, send_to_level},
    {"the same, from the leaf", 30, build_levels, hook_level_from_leaf, send_to_level},
};

static void run_row(const void *what, double *figures) {
    const struct row *row = what;
    count = row->count;
    for (long i = 0; i < count; i++) sprintf(names[i], "Name%d", (int)i);
    deepest = base = subclass(objc_getClass("NSObject"), "Base");
    ping = sel_registerName("self");
    send_to(owner = class_createInstance(base, 0), ping);
    if (row->prepare) row->prepare();

    double bytes = heap_bytes();
    figures[0] = BEST_OF(1, count, row->add(pass));
    figures[1] = (heap_bytes() - bytes) / (double)count;
    figures[2] = BEST_OF(5, 20000, row->use(pass * 7919 % count));
}

int main(void) {
    printf("%-24s %16s %18s %16s %18s\n", "", "how many", "ns to add one", "bytes each", "ns to use one");
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        struct row few = ROWS[i], many = ROWS[i];
        many.count *= 10;
        double a[3] = {0}, b[3] = {0};
        for (int round = 0; round < rounds(); round++) {
            progress(few.name, round);
            measure_in_child(run_row, &few, a, 3);
            measure_in_child(run_row, &many, b, 3);
        }
        printf("%-24s %7ld %8ld %9.0f %8.0f %8.0f %7.0f %9.1f %8.1f\n", few.name, few.count, many.count,
               a[0], b[0], a[1], b[1], a[2], b[2]);
    }
    return 0;
}
