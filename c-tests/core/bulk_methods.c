// Methods are added and replaced several at a time.
#include "check.h"
#include <objc/objc-internal.h>

static long one(METHOD) { return 1; }
static long two(METHOD) { return 2; }

int main(void) {
    Class cls = make_class("NSObject", "Bulk");
    id object = objc_opt_new(cls);
    CHECK(!sel_lookUpByName("north") && !sel_lookUpByName("north"));
    SEL names[] = {sel_registerName("north"), sel_registerName("hash"), sel_registerName("south")};
    CHECK(sel_lookUpByName("north") == names[0]);
    IMP ones[] = {(IMP)one, (IMP)one, (IMP)one}, twos[] = {(IMP)two, (IMP)two, (IMP)two};
    const char *types[] = {"q@:", "Q@:", "l@:"};
    CHECK(SEND(id, object, "hash") == object);

    uint32_t failures = 9;
    CHECK(!class_addMethodsBulk(cls, names, ones, types, 1, &failures) && !failures);
    SEL *failed = class_addMethodsBulk(cls, names, twos, types, 2, &failures);
    CHECK(failures == 1 && failed[0] == names[0] && !failed[1]);
    free(failed);
    CHECK(SEND(long, object, "north") == 1 && SEND(long, object, "hash") == 2);
    failed = class_addMethodsBulk(Nil, names, ones, types, 3, &failures);
    CHECK(failures == 3 && failed[2] == names[2] && !failed[3]);
    free(failed);

    CHECK(object_getMethodImplementation(object, names[2]) == _objc_msgForward);
    class_replaceMethodsBulk(cls, names, twos, types, 3);
    CHECK(SEND(long, object, "north") == 2 && SEND(long, object, "south") == 2);
    CHECK(object_getMethodImplementation(object, names[2]) == (IMP)two);
    CHECK(object_getMethodImplementation_stret(object, names[2]) == (IMP)two);
    CHECK_TEXT(method_getTypeEncoding(class_getInstanceMethod(cls, names[2])), "l@:");
    objc_release(object);
}
