// A method's encoding is taken apart into its result and its arguments.
#include "check.h"

static Class cls;

static void answer(METHOD) {}

static Method method_with(const char *types) {
    ADD_METHOD(cls, types, answer, types);
    return class_getInstanceMethod(cls, sel_registerName(types));
}

// `expected` is the result and each argument, with a space after each.
static void splits(const char *types, unsigned arguments, const char *expected) {
    Method method = method_with(types);
    CHECK_EQUAL(method_getNumberOfArguments(method), arguments);
    char joined[128] = "", buffer[64];
    for (int i = -1; i < (int)arguments; i++) {
        char *part = i < 0 ? method_copyReturnType(method) : method_copyArgumentType(method, i);
        if (i < 0) method_getReturnType(method, buffer, sizeof buffer);
        else method_getArgumentType(method, i, buffer, sizeof buffer);
        CHECK_TEXT(part, buffer);
        strcat(strcat(joined, part), " ");
        free(part);
    }
    CHECK_TEXT(joined, expected);
    CHECK(!method_copyArgumentType(method, arguments) && !method_copyArgumentType(method, ~0u));
}

int main(void) {
    cls = make_class("NSObject", "Typed");
    splits("B32@0:8@16c24i28", 5, "B @ : @ c i ");
    splits("jf16@0:8", 2, "jf @ : ");
    splits("v20@0:8Ai16", 3, "v @ : Ai ");
    splits("Vv@:r*o^@@?^?", 6, "Vv @ : r* o^@ @? ^? ");
    splits("{R={P=dd}[2i]}@:(U=fq)^{Opaque}", 4, "{R={P=dd}[2i]} @ : (U=fq) ^{Opaque} ");

    // The buffer is filled as strncpy would fill it.
    Method method = method_with("{P=dd}@:");
    char buffer[] = "xxxxxx";
    method_getReturnType(method, buffer, 3);
    CHECK_TEXT(buffer, "{P=xxx");
    method_getArgumentType(method, 9, buffer, 5);
    CHECK(!memcmp(buffer, "\0\0\0\0\0x", 6));

    struct objc_method_description *description = method_getDescription(method);
    CHECK(sel_isEqual(description->name, method_getName(method)));
    CHECK(description->name == method_getName(method));
    CHECK_TEXT(description->types, "{P=dd}@:");

    unsigned count;
    Method *list = class_copyMethodList(cls, &count);
    CHECK(count == 6 && list[0] == method && !list[6]);
    free(list);
    CHECK(!class_copyMethodList(object_getClass((id)cls), &count) && count == 0);

    // A method whose encoding cannot be parsed can still be sent.
    splits("v@:{broken", 2, "v @ : ");
    id object = class_createInstance(cls, 0);
    SEND(void, object, "v@:{broken");
    objc_release(object);
    ADD_METHOD(cls, "untyped", answer, NULL);
    CHECK_TEXT(method_getTypeEncoding(class_getInstanceMethod(cls, sel_getUid("untyped"))), "");
}
