// A handler reads and changes arguments and the result, and everything later sees the change.
#include "trail.h"

static id object;

static signed char mix(METHOD, signed char small, double real) {
    CHECK(_cmd == SELECTOR("small:real:"));
    return small + (int)real;
}

static void before(aspect_info_t *info, UNUSED void *context) {
    CHECK(aspect_getInstance(info) == object);
    CHECK(aspect_getSelector(info) == SELECTOR("small:real:"));
    CHECK_EQUAL(aspect_getArgumentCount(info), 4);
    CHECK_TEXT(aspect_getReturnType(info), "c");
    CHECK_TEXT(aspect_getArgumentType(info, 0), "@");
    CHECK_TEXT(aspect_getArgumentType(info, 3), "d");

    signed char bytes[2] = {9, 9};
    aspect_getReturnValue(info, bytes);
    CHECK(bytes[0] == 0 && bytes[1] == 9);
    CHECK(aspect_getArgument(info, 2, bytes));
    CHECK(bytes[0] == -3 && bytes[1] == 9);
    CHECK(aspect_setArgument(info, 3, &(double){20}));

    CHECK(!aspect_getArgumentType(info, 4));
    CHECK(!aspect_getArgument(info, 4, bytes));
    CHECK_ERROR("index 4");
    CHECK(!aspect_setArgument(info, ~0u, bytes));
    CHECK(!aspect_getArgument(info, 2, NULL));
    CHECK(!aspect_setArgument(info, 2, NULL));
    aspect_getReturnValue(info, NULL);
    aspect_setReturnValue(info, NULL);
    CHECK_ERROR("NULL");
}

static void double_result(aspect_info_t *info, UNUSED void *context) {
    double real;
    signed char result;
    CHECK(aspect_getArgument(info, 3, &real) && real == 20);
    aspect_getReturnValue(info, &result);
    aspect_setReturnValue(info, &(signed char){result * -2});
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "small:real:", mix, "c@:cd");
    object = SEND(id, cls, "new");
    hook_class(cls, "small:real:", BEFORE, before, NULL);
    CHECK_EQUAL(SEND(signed char, object, "small:real:", (signed char)-3, 1.0), 17);
    hook_class(cls, "small:real:", AFTER, double_result, NULL);
    CHECK_EQUAL(SEND(signed char, object, "small:real:", (signed char)-3, 1.0), -34);
    hook_object(object, "small:real:", AFTER, double_result, NULL);
    CHECK_EQUAL(SEND(signed char, object, "small:real:", (signed char)-3, 1.0), 68);

    long word = 0;
    CHECK(!aspect_getInstance(NULL) && !aspect_getSelector(NULL) && !aspect_getArgumentCount(NULL));
    CHECK(!aspect_getArgumentType(NULL, 0) && !aspect_getReturnType(NULL));
    CHECK(!aspect_getArgument(NULL, 0, &word) && !aspect_setArgument(NULL, 0, &word));
    CHECK(!aspect_getInvocation(NULL));
    aspect_getReturnValue(NULL, &word);
    aspect_setReturnValue(NULL, &word);
    aspect_invokeOriginal(NULL);
    CHECK_ERROR("info");
    objc_release(object);
}
