// aspect_describeCall shows the method and the arguments, and the result once there is one.
#include "check.h"
#include <objc/aspects.h>

typedef struct { double x, y; long many[10]; } Shape;

static char text[256];

static void describe(aspect_info_t *info, UNUSED void *context) {
    size_t length = aspect_describeCall(info, text, sizeof text);
    CHECK_EQUAL(length, strlen(text));
    char cut[2];
    CHECK_EQUAL(aspect_describeCall(info, cut, sizeof cut), length);
    CHECK(cut[0] == text[0] && !cut[1]);
}

static void describe_values(aspect_info_t *info, void *result) {
    const char *expected[] = {"A", "@selector(add:to:)", "1", "\"two\"", "?"};
    for (unsigned i = 0; i < 5; i++) {
        CHECK_EQUAL(aspect_describeArgument(info, i, text, sizeof text), strlen(expected[i]));
        CHECK_TEXT(text, expected[i]);
    }
    aspect_describeReturnValue(info, text, sizeof text);
    CHECK_TEXT(text, (const char *)result);
}

static int add(METHOD, int number, const char *word) { return number + strlen(word); }
static void nothing(METHOD) {}
static void end(METHOD) { objc_release(self); }

static aspect_token_t hook(Class cls, const char *name, unsigned position) {
    return aspect_hookClass(cls, sel_registerName(name), position, describe, NULL, NULL, NULL);
}

int main(void) {
    Class cls = make_class("NSObject", "A"), heir = make_class("A", "B");
    Class meta = object_getClass((id)cls);
    ADD_CLASS_METHOD(cls, "add:to:", add, "i@:i*");
    aspect_token_t token = hook(meta, "add:to:", AspectPositionBefore);
    SEND(int, heir, "add:to:", 1, &*"two\n");
    CHECK_TEXT(text, "+[A add:to:](B, 1, \"two\\n\")");
    CHECK(aspect_remove(token, NULL) && hook(meta, "add:to:", AspectPositionAfter));
    SEND(int, cls, "add:to:", 1, &*"two");
    CHECK_TEXT(text, "+[A add:to:](A, 1, \"two\") = 4");
    SEL add_to = sel_registerName("add:to:");
    CHECK(aspect_hookClass(meta, add_to, AspectPositionBefore, describe_values, "?", NULL, NULL));
    CHECK(aspect_hookClass(meta, add_to, AspectPositionAfter, describe_values, "4", NULL, NULL));
    SEND(int, cls, "add:to:", 1, &*"two");
    CHECK_TEXT(text, "4");

    ADD_CLASS_METHOD(cls, "take:::", nothing, "v@:{?=dd[10q]}[4i]@");
    CHECK(hook(meta, "take:::", AspectPositionAfter));
    SEND(void, cls, "take:::", ((Shape){1, 2, {3}}), (int *)16, (id)8);
    CHECK_TEXT(text, "+[A take:::](A, {1.0, 2.0, [3, 0, 0, 0, 0, 0, 0, 0, 0, 0]}, 0x10, 0x8)");

    id object = class_createInstance(heir, 0);
    ADD_METHOD(cls, "poke", nothing, "v@:");
    CHECK(aspect_hookObject(object, sel_registerName("poke"), 0, describe, NULL, NULL, NULL));
    SEND(void, object, "poke");
    CHECK(strstr(text, "-[A poke](<B") == text);

    ADD_METHOD(cls, "end", end, "v@:");
    CHECK(hook(cls, "end", AspectPositionAfter));
    SEND(void, object, "end");
    CHECK(strstr(text, " end](nil)"));

    CHECK_EQUAL(aspect_describeCall(NULL, text, sizeof text), 0);
    CHECK_TEXT(text, "");
    CHECK_ERROR("NULL");
}
