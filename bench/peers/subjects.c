#include "subjects.h"

long up(UNUSED id self, UNUSED SEL sel, long value) { return value + 1; }
long down(UNUSED id self, UNUSED SEL sel, long value) { return value - 1; }

SEL nth_selector(long index) {
    static SEL made[32768];
    char name[32];
    if (made[index]) return made[index];
    sprintf(name, "step%ld:", index);
    return made[index] = named(name);
}

static Class begin_class(Class superclass) {
    static int made;
    char name[32];
    sprintf(name, "BenchmarkClass%d", made++);
    return peer.objc_allocateClassPair(superclass, name, 0);
}

Class subclass(Class superclass, long first, long stride, int methods) {
    Class cls = begin_class(superclass);
    for (int i = 0; i < methods; i++)
        peer.class_addMethod(cls, nth_selector(first + i * stride), (IMP)up, STEP_TYPES);
    peer.objc_registerClassPair(cls);
    return cls;
}

const char *const FIELDS[] = {"title", "delegate", "children", "parent", "owner", "identifier", "date", "state"};

Class class_with_ivars(void) {
    Class cls = begin_class(peer.root);
    char name[32];
    for (int i = 0; i < FIELD_COUNT; i++) {
        sprintf(name, "_%s", FIELDS[i]);
        VERIFY(peer.class_addIvar(cls, name, sizeof(id), 3, "@"));
    }
    peer.objc_registerClassPair(cls);
    return cls;
}

id instance(Class cls) {
    if (!peer.objc_getClass("NSObject")) return peer.class_createInstance(cls, 0);
    return SEND(Get, (id)cls, named("alloc"));
}

id stepper(void) {
    id object = instance(subclass(peer.root, 0, 1, 1));
    VERIFY(SEND(Step, object, nth_selector(0), 0) == 1);
    return object;
}

static long add(struct adder *block, UNUSED id self, long value) { return value + block->addend; }

struct adder adder_on_stack(long addend) {
    enum { HAS_SIGNATURE = 1 << 30 };
    static const struct {
        size_t reserved, size;
        const char *signature;
    } DESCRIPTOR = {.size = sizeof(struct adder), .signature = "q24@?0@8q16"};
    return (struct adder){
        .isa = peer.stack_block_class, .flags = HAS_SIGNATURE, .invoke = add, .descriptor = &DESCRIPTOR, .addend = addend};
}
