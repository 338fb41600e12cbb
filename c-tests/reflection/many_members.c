// Ivars, properties and protocols are found, refused twice and listed in order, however many a
// class or a protocol has, and while another thread is adding more.
#include "check.h"
#include <pthread.h>
#include <stdatomic.h>

enum { COUNT = 300 };

static char names[COUNT + 1][16];
static Class cls;
static Protocol *chain[COUNT + 1];
static atomic_int added;

static void check_found(int i) {
    CHECK_TEXT(ivar_getName(class_getInstanceVariable(cls, names[i])), names[i]);
    CHECK_TEXT(property_getName(class_getProperty(cls, names[i])), names[i]);
    CHECK(class_conformsToProtocol(cls, chain[i]));
}

static void *read_along(UNUSED void *unused) {
    for (int seen = 0; seen < COUNT; sched_yield()) {
        seen = added;
        if (seen) check_found(seen - 1), check_found(seen / 2);
        CHECK(!class_getProperty(cls, names[COUNT]) && !class_conformsToProtocol(cls, chain[COUNT]));
    }
    return NULL;
}

static void members_of_a_class(void) {
    cls = objc_allocateClassPair(objc_getClass("NSObject"), "Large", 0);
    pthread_t reader;
    CHECK(!pthread_create(&reader, NULL, read_along, NULL));
    for (int i = 0; i < COUNT; added = ++i) {
        CHECK(class_addIvar(cls, names[i], 8, 3, "q") && !class_addIvar(cls, names[i / 2], 8, 3, "q"));
        CHECK(class_addProperty(cls, names[i], NULL, 0) && !class_addProperty(cls, names[i / 2], NULL, 0));
        // The odd protocols bring the even ones, which are their parents.
        CHECK_EQUAL(class_addProtocol(cls, chain[i | 1]), i % 2 == 0);
        CHECK(!class_addProtocol(cls, chain[i]));
    }
    CHECK(!pthread_join(reader, NULL));
    objc_registerClassPair(cls);

    Class original = cls;
    cls = objc_duplicateClass(original, "Copy", 0);
    unsigned ivar_count, property_count, protocol_count;
    Ivar *ivars = class_copyIvarList(cls, &ivar_count);
    objc_property_t *properties = class_copyPropertyList(cls, &property_count);
    Protocol **protocols = class_copyProtocolList(cls, &protocol_count);
    CHECK(ivar_count == COUNT && property_count == COUNT && protocol_count == COUNT / 2);
    for (int i = 0; i < COUNT; i++) {
        check_found(i);
        CHECK_TEXT(ivar_getName(ivars[i]), names[i]);
        CHECK_TEXT(property_getName(properties[COUNT - 1 - i]), names[i]);
        CHECK(protocols[(COUNT - 1 - i) / 2] == chain[i | 1]);
    }
    free(ivars), free(properties), free(protocols);
    objc_disposeClassPair(cls);
    objc_disposeClassPair(original);
}

static void methods_of_a_protocol(void) {
    Protocol *wide = objc_allocateProtocol("Wide");
    for (int i = 0; i < COUNT; i++) {
        protocol_addMethodDescription(wide, sel_registerName(names[i]), "q@:", YES, YES);
        protocol_addMethodDescription(wide, sel_registerName(names[i / 2]), "d@:", YES, YES);
    }
    objc_registerProtocol(wide);
    for (int i = 0; i < COUNT; i++) {
        CHECK_TEXT(protocol_getMethodDescription(wide, sel_registerName(names[i]), YES, YES).types, "q@:");
        CHECK(!protocol_getMethodDescription(wide, sel_registerName(names[i]), NO, YES).types);
    }
}

// Each adopts the two before it, so there are more paths than could ever be walked.
static void diamonds(void) {
    Protocol *older = chain[0], *newer = chain[1];
    for (int i = 0; i < 100; i++) {
        char name[24];
        sprintf(name, "Diamond%d", i);
        Protocol *next = objc_allocateProtocol(name);
        protocol_addProtocol(next, older);
        protocol_addProtocol(next, newer);
        objc_registerProtocol(next);
        older = newer, newer = next;
    }
    CHECK(protocol_conformsToProtocol(newer, chain[1]) && !protocol_conformsToProtocol(newer, chain[2]));
}

static void a_parent_gained_after_a_question(void) {
    Class early = make_class("NSObject", "Early");
    Protocol *unfinished = objc_allocateProtocol("Unfinished");
    CHECK(class_addProtocol(early, unfinished) && !class_conformsToProtocol(early, chain[0]));
    protocol_addProtocol(unfinished, chain[1]);
    objc_registerProtocol(unfinished);
    CHECK(class_conformsToProtocol(early, chain[0]) && !class_conformsToProtocol(early, chain[2]));
}

int main(void) {
    for (int i = 0; i <= COUNT; i++) {
        sprintf(names[i], "member%d", i);
        chain[i] = objc_allocateProtocol(names[i]);
        if (i) protocol_addProtocol(chain[i], chain[i - 1]);
        objc_registerProtocol(chain[i]);
    }
    members_of_a_class();
    methods_of_a_protocol();
    diamonds();
    a_parent_gained_after_a_question();
}
