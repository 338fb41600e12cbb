// NSMethodSignature, by its selectors and by the C functions; and the encodings that it refuses.
#include "hooks/literal.h"
#include "hooks/trail.h"

static id signature(const char *types) {
    return SEND(id, objc_getClass("NSMethodSignature"), "signatureWithObjCTypes:", types);
}

static void check(const char *types, const char *result, size_t length, unsigned count,
                  const char *last, size_t frame) {
    id it = signature(types);
    CHECK(it == objrt_signatureWithTypes(types));
    CHECK_TEXT(SEND(const char *, it, "methodReturnType"), result);
    CHECK_TEXT(objrt_signatureGetReturnType(it), result);
    CHECK_EQUAL(SEND(size_t, it, "methodReturnLength"), length);
    CHECK_EQUAL(objrt_signatureGetReturnLength(it), length);
    CHECK_EQUAL(SEND(size_t, it, "numberOfArguments"), count);
    CHECK_EQUAL(objrt_signatureGetArgumentCount(it), count);
    CHECK_TEXT(SEND(const char *, it, "getArgumentTypeAtIndex:", (size_t)count - 1), last);
    CHECK_TEXT(objrt_signatureGetArgumentType(it, count - 1), last);
    CHECK_EQUAL(SEND(size_t, it, "frameLength"), frame);
    CHECK_EQUAL(objrt_signatureGetFrameLength(it), frame);
    CHECK(!SEND(const char *, it, "getArgumentTypeAtIndex:", (size_t)count));
    CHECK(!objrt_signatureGetArgumentType(it, count));
    CHECK_ERROR("index");
}

int main(void) {
    check("jf16@0:8", "jf", 8, 2, ":", 16);
    check("v20@0:8Ai16", "v", 0, 3, "Ai", 24);
    check("{s=[5i]}@:{s=[5i]}", "{s=[5i]}", 20, 3, "{s=[5i]}", 40);
    check("{F=b0I3b3I5b8I7}@:{F=b3b5b7}", "{F=b0I3b3I5b8I7}", 4, 3, "{F=b3b5b7}", 24);
    check("c@:[100i]", "c", 1, 3, "[100i]", 24);
    check("D@:t", "D", 16, 3, "t", 32);

    CHECK(SEND(BOOL, signature("Vv@:"), "isOneway") && !SEND(BOOL, signature("v@:"), "isOneway"));
    id plain = signature("i@:d"), numbered = signature("i24@0:8d16");
    CHECK(SEND(BOOL, plain, "isEqual:", numbered));
    CHECK(SEND(size_t, plain, "hash") == SEND(size_t, numbered, "hash"));
    CHECK(!SEND(BOOL, plain, "isEqual:", signature("i@:f")));

    Class root = objc_getClass("NSObject");
    id found = SEND(id, root, "instanceMethodSignatureForSelector:", SELECTOR("isEqual:"));
    CHECK_EQUAL(objrt_signatureGetArgumentCount(found), 3);
    CHECK(SEND(id, root, "methodSignatureForSelector:", SELECTOR("alloc")));
    CHECK(!SEND(id, root, "instanceMethodSignatureForSelector:", SELECTOR("alloc")));

    id block = BLOCK(abort, "d20@?0i8d12", NULL);
    CHECK(objrt_signatureOfBlock(block) == signature("d20@?0i8d12"));
    ((Literal *)block)->flags &= ~LITERAL_HAS_SIGNATURE;
    CHECK(!objrt_signatureOfBlock(block) && !objrt_signatureOfBlock(nil));

    const char *bad[] = {"", "{", "[9", "^", "{a=\"x", "(u=", "b", "@\"", "v@:{a=",
                         "{s=[4611686018427387904q]}@:"};
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        CHECK(!signature(bad[i]) && !objrt_signatureWithTypes(bad[i]));
        CHECK_ERROR("offset");
    }
    CHECK(!signature(NULL) && !objrt_signatureWithTypes(NULL));
    CHECK(!objrt_signatureGetArgumentCount(nil) && !objrt_signatureGetReturnType((id)root));
    CHECK_ERROR("not a method signature");

    // Such a method can be added and sent, but has no signature.
    Class cls = make_class("NSObject", "Thing");
    ADD_CLASS_METHOD(cls, "broken", object_getClass, "#@:{");
    CHECK(SEND(Class, cls, "broken") == object_getClass((id)cls));
    CHECK(!SEND(id, cls, "methodSignatureForSelector:", SELECTOR("broken")));
}
