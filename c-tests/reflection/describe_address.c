// objrt_describeAddress names the method that holds an address, and follows changes to methods.
#include "literal.h"
#include <objc/aspects.h>

static const char *at(const void *address) {
    static char text[64];
    size_t length = objrt_describeAddress(address, text, sizeof text);
    CHECK_EQUAL(length, strlen(text));
    return text;
}

static const char *caller;
static volatile int line;

__attribute__((noinline)) static void name_caller(void) { caller = at(__builtin_return_address(0)); }

// The store keeps the call from being a jump, and each function from being merged with another.
#define DEFINE(name) \
    static void name(METHOD) { name_caller(), line = __LINE__; }
DEFINE(first)
DEFINE(second)
DEFINE(replacement)
DEFINE(own)
DEFINE(invoke)
DEFINE(plain)

static const char *run(void *receiver, const char *selector) {
    SEND(void, receiver, selector);
    return caller;
}

static void pass_on(aspect_info_t *info, UNUSED void *context) { aspect_invokeOriginal(info); }

int main(void) {
    CHECK_TEXT(at(first), "");
    Class cls = make_class("NSObject", "A");
    id object = class_createInstance(cls, 0);
    ADD_METHOD(cls, "first", first, "v@:");
    CHECK_TEXT(run(object, "first"), "-[A first]");
    ADD_CLASS_METHOD(cls, "second\n", second, "v@:");
    CHECK_TEXT(run(cls, "second\n"), "+[A second\\n]");
    CHECK_TEXT(at(first), "-[A first]");
    CHECK_TEXT(at((char *)first + 1), "-[A first]");
    CHECK_TEXT(at(class_getMethodImplementation(cls, sel_registerName("hash"))), "-[NSObject hash]");

    ADD_METHOD(cls, "forwarded", _objc_msgForward, "v@:");
    const void *others[] = {NULL, (void *)1, (void *)-1, plain, (char *)plain + 1, main, &cls,
                            object, _objc_msgForward};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) CHECK_TEXT(at(others[i]), "");

    char cut[4];
    CHECK_EQUAL(objrt_describeAddress(first, cut, sizeof cut), 10);
    CHECK_TEXT(cut, "-[A");
    CHECK_EQUAL(objrt_describeAddress(first, NULL, 0), 10);

    // A subclass that borrows the code does not rename it. Nor does a hook.
    Class heir = make_class("A", "Heir");
    ADD_METHOD(heir, "borrowed", first, "v@:");
    SEL name = sel_registerName("first");
    CHECK(aspect_hookClass(cls, name, AspectPositionInstead, pass_on, NULL, NULL, NULL));
    aspect_token_t token = aspect_hookObject(object, name, AspectPositionInstead, pass_on, NULL, NULL, NULL);
    CHECK_TEXT(run(object, "first"), "-[A first]");
    CHECK(aspect_remove(token, NULL));
    objc_disposeClassPair(heir);

    // Swizzled code keeps the name that it was written under.
    Method method = class_getInstanceMethod(cls, name);
    method_exchangeImplementations(method, class_getClassMethod(cls, sel_registerName("second\n")));
    CHECK_TEXT(run(object, "first"), "+[A second\\n]");
    method_setImplementation(method, (IMP)replacement);
    CHECK_TEXT(run(object, "first"), "-[A first]");
    CHECK_TEXT(at(first), "-[A first]");

    struct literal block = stack_literal((IMP)invoke, 0);
    ADD_METHOD(cls, "block", imp_implementationWithBlock((id)&block), "v@:");
    CHECK_TEXT(run(object, "block"), "-[A block]");

    Class other = make_class(NULL, "Root");
    ADD_METHOD(other, "own", own, "v@:");
    CHECK_TEXT(at(own), "-[Root own]");
    objc_disposeClassPair(other);
    CHECK_TEXT(at(own), "");
    objc_release(object);
}
