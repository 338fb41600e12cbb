// An encoding past a limit is refused by all that read encodings, with next to no memory. One at
// the limit is accepted.
#include "cap.h"
#include <objc/aspects.h>
#include <objc/encoding.h>
#include <objc/invocation.h>

enum { MIB = 1 << 20, DEPTH = 256 };

static void handler(UNUSED aspect_info_t *info, UNUSED void *context) { abort(); }
static long answer(METHOD) { return 42; }

static char *nested(const char *open, const char *close, int depth) {
    char *text = malloc(depth * (strlen(open) + strlen(close)) + sizeof "i@:"), *end = text;
    for (int i = 0; i < depth; i++) end = stpcpy(end, open);
    end = stpcpy(end, "i");
    for (int i = 0; i < depth; i++) end = stpcpy(end, close);
    strcpy(end, "@:");
    return text;
}

static char *of_length(size_t length) {
    char *text = memset(calloc(1, length + 1), 'i', length);
    return memcpy(text, "i@:", 3);
}

static void is_refused(char *types, const char *reason) {
    Class cls = make_class("NSObject", "Victim");
    SEL sel = sel_registerName("answer");
    ADD_METHOD(cls, "answer", answer, types);
    Method method = class_getInstanceMethod(cls, sel);
    id object = class_createInstance(cls, 0);
    allow_only(MIB / 2);

    CHECK(!NSGetSizeAndAlignment(types, NULL, NULL));
    CHECK_ERROR(reason);
    CHECK(!objrt_nextType(types) && !objrt_returnsInMemory(types));
    CHECK(!objc_getClass("SomethingElse") && !objrt_signatureWithTypes(types));
    CHECK_ERROR(reason);
    CHECK(!SEND(id, object, "methodSignatureForSelector:", sel));
    CHECK(method_getNumberOfArguments(method) == 0);
    CHECK(!method_copyReturnType(method) && !method_copyArgumentType(method, 0));
    char buffer[] = "x";
    method_getReturnType(method, buffer, sizeof buffer);
    CHECK_TEXT(buffer, "");
    aspect_error_t error;
    CHECK(!aspect_hookClass(cls, sel, AspectPositionBefore, handler, NULL, NULL, &error));
    CHECK_EQUAL(error.code, AspectErrorUnsupportedSignature);
    CHECK_EQUAL(SEND(long, object, "answer"), 42);

    allow_only(1024 * MIB);
    objc_release(object);
    objc_disposeClassPair(cls);
    free(types);
}

int main(void) {
    // Time that grew with the square of the length would not end within this.
    CHECK(!setrlimit(RLIMIT_CPU, &(struct rlimit){60, 60}));
    is_refused(of_length(MIB + 1), "longer");
    is_refused(of_length(32 * MIB), "longer");
    is_refused(nested("^", "", DEPTH + 1), "nested");
    is_refused(nested("A", "", 100000), "nested");
    is_refused(nested("[1", "]", 100000), "nested");
    is_refused(nested("{a=", "}", DEPTH + 1), "nested");
    is_refused(nested("(a=", ")", 100000), "nested");
    is_refused(nested("@?<", ">", 100000), "nested");
    is_refused(nested("[65536", "]", 4), "overflows");
    is_refused(strdup("[99999999999999999999999c]@:"), "overflows");
    is_refused(strdup("{a=[9223372036854775807c][9223372036854775807c]}@:"), "overflows");

    CHECK(objrt_signatureWithTypes(nested("{a=", "}", DEPTH)));
    CHECK_TEXT(objrt_nextType(of_length(MIB)) + MIB - 2, "i");
    Class cls = make_class("NSObject", "Wordy");
    ADD_METHOD(cls, "answer", answer, of_length(MIB));
    Method method = class_getInstanceMethod(cls, sel_registerName("answer"));
    CHECK_EQUAL(method_getNumberOfArguments(method), MIB - 1);

    // An array costs nothing for its length.
    allow_only(MIB / 2);
    size_t size;
    CHECK(NSGetSizeAndAlignment("{a=[1000000000000q]}", &size, NULL) && size == 8000000000000);
    CHECK(!objrt_invocationCreate(objrt_signatureWithTypes("v@:{a=[1000000000000q]}")));
}
