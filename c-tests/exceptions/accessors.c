// The accessor functions, for a class that is built at run time.
#include "check.h"
#include <objc/accessors.h>
#include <stddef.h>

typedef struct {
    Class isa;
    id value;
} Holder;

static const ptrdiff_t VALUE = offsetof(Holder, value);
static id holder, copy, mutable_copy;
static int nested_reads;

static id give_copy(METHOD, UNUSED void *zone) { return objc_retain(copy); }
static id give_mutable_copy(METHOD, UNUSED void *zone) { return objc_retain(mutable_copy); }
static unsigned long count_of(id object) { return SEND(unsigned long, object, "retainCount"); }

// An atomic getter calls this under its lock.
static id retain_and_read(METHOD) {
    if (nested_reads++ == 1) CHECK(objc_getProperty(holder, NULL, VALUE, YES) == self);
    return self;
}

static void copy_long(void *dest, const void *src) { *(long *)dest = *(const long *)src; }

int main(void) {
    Class cls = make_class("NSObject", "Value");
    ADD_METHOD(cls, "copyWithZone:", give_copy, "@@:^v");
    ADD_METHOD(cls, "mutableCopyWithZone:", give_mutable_copy, "@@:^v");
    holder = class_createInstance(cls, sizeof(id));
    id value = class_createInstance(cls, 0);
    copy = class_createInstance(cls, 0), mutable_copy = class_createInstance(cls, 0);

    id stored[] = {value, copy, mutable_copy};
    for (int i = 0; i < 6; i++) {
        BOOL atomic = i / 3;
        void *pool = objc_autoreleasePoolPush();
        objc_setProperty(holder, NULL, VALUE, value, atomic, i % 3);
        CHECK(objc_getProperty(holder, NULL, VALUE, atomic) == stored[i % 3]);
        CHECK_EQUAL(count_of(stored[i % 3]), 2 + atomic);
        objc_autoreleasePoolPop(pool);
        objc_setProperty(holder, NULL, VALUE, nil, atomic, i % 3);
        CHECK_EQUAL(count_of(stored[i % 3]), 1);
    }

    Class nosy = make_class("NSObject", "Nosy");
    ADD_METHOD(nosy, "retain", retain_and_read, "@@:");
    ADD_METHOD(nosy, "autorelease", retain_and_read, "@@:");
    id reader = class_createInstance(nosy, 0);
    objc_setProperty_atomic(holder, NULL, reader, VALUE);
    CHECK(objc_getProperty(holder, NULL, VALUE, YES) == reader);
    CHECK_EQUAL(nested_reads, 5);

    long from = 7, to = 0;
    objc_copyStruct(&to, &from, sizeof to, YES, NO);
    objc_copyStruct(&to, &to, sizeof to, YES, NO);
    CHECK_EQUAL(to, 7);

    objc_setProperty(nil, NULL, VALUE, value, YES, 0);
    CHECK(!objc_getProperty(nil, NULL, VALUE, YES));
    CHECK_EQUAL(count_of(value), 1);
    objc_getPropertyStruct(&to, NULL, sizeof to, YES, NO);
    CHECK_ERROR("source or destination is NULL");
    objc_setCppObjectAtomic(&to, &from, NULL);
    CHECK_ERROR("helper is NULL");
    objc_getCppObjectAtomic(&to, NULL, copy_long);
    CHECK_EQUAL(to, 7);
    objc_release(value);
}
