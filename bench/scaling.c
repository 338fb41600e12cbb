// What one operation costs, in time and in memory, with some of a thing and with ten times as many.
#include <objc/aspects.h>
#include <objc/message.h>
#include <objc/objc-arc.h>

#include "measure.h"

enum { MOST = 100000 };

static Class base, deepest;
static id owner, objects[MOST];
static SEL ping, selectors[MOST];
static char names[MOST][24];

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

static const struct row {
    const char *name;
    long count;
    void (*add)(long index), (*use)(long index);
} ROWS[] = {
    {"classes", 1000, add_class, find_class},
    {"selectors", 10000, intern, intern},
    {"methods in a class", 1000, add_method, call_method},
    {"hierarchy depth", 10, deepen, use_deepest},
    {"weak references to one", 10000, refer_weakly, refer_again},
    {"keys on one object", 10000, add_key, read_key},
    {"live objects", 10000, add_object, replace_object},
    {"hooked classes", 1000, add_hooked_class, hook_and_unhook_class},
    {"hooked objects", 10000, add_hooked_object, replace_hooked_object},
};

static void run_row(const void *what, double *figures) {
    const struct row *row = what;
    for (long i = 0; i < row->count; i++) sprintf(names[i], "Name%ld", i);
    deepest = base = subclass(objc_getClass("NSObject"), "Base");
    ping = sel_registerName("self");
    send_to(owner = class_createInstance(base, 0), ping);

    double bytes = heap_bytes();
    figures[0] = BEST_OF(1, row->count, row->add(pass));
    figures[1] = (heap_bytes() - bytes) / (double)row->count;
    figures[2] = BEST_OF(5, 20000, row->use(pass * 7919 % row->count));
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
