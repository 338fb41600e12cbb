// A resolver is asked once for a missing method, by sends and by look-ups alike.
#include "check.h"

static int questions;
static Class last_asked;

static long seven(METHOD) { return 7; }

static BOOL resolve(METHOD, SEL sel) {
    bool for_class = sel_isEqual(_cmd, sel_registerName("resolveClassMethod:"));
    Class cls = for_class ? object_getClass(self) : (Class)self;
    questions++;
    last_asked = (Class)self;
    CHECK(!class_getInstanceMethod(cls, sel)); // This does not ask again.
    return !strncmp(sel_getName(sel), "lazy", 4) && class_addMethod(cls, sel, (IMP)seven, "q@:");
}

int main(void) {
    Class base = make_class("NSObject", "Base"), cls = make_class("Base", "Derived");
    id object = SEND(id, cls, "new");
    CHECK(!class_respondsToSelector(cls, sel_registerName("lazy1")));
    ADD_CLASS_METHOD(base, "resolveInstanceMethod:", resolve, "c@::");
    ADD_CLASS_METHOD(base, "resolveClassMethod:", resolve, "c@::");

    CHECK(SEND(long, object, "lazy1") == 7 && SEND(long, object, "lazy1") == 7);
    CHECK(questions == 1 && last_asked == cls);
    CHECK(SEND(long, cls, "lazy2") == 7 && SEND(long, cls, "lazy2") == 7);
    CHECK(questions == 2 && last_asked == cls);
    CHECK(class_respondsToSelector(cls, sel_registerName("lazy3")));
    CHECK(class_getInstanceMethod(cls, sel_registerName("lazy4")));
    CHECK(class_getClassMethod(cls, sel_registerName("lazy5")));
    CHECK(class_getMethodImplementation(cls, sel_registerName("lazy6")) == (IMP)seven);
    CHECK_EQUAL(questions, 6);

    for (int i = 0; i < 3; i++) CHECK(!class_respondsToSelector(cls, sel_registerName("never")));
    CHECK_EQUAL(questions, 7);
    ADD_METHOD(base, "never", seven, "q@:");
    CHECK_EQUAL(SEND(long, object, "never"), 7);
    objc_release(object);
}
