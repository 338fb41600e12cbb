// aspect_hookSelector:withOptions:usingBlock:error:, with its token and its NSError.
#include "literal.h"
#include "trail.h"

NOTING_METHOD(body)

static void note_captured(Literal *block) { note(block->captured); }

static id hook(void *target, const char *name, size_t options, char *label, id *error) {
    id block = BLOCK(note_captured, "v@?", label);
    return SEND(id, target, "aspect_hookSelector:withOptions:usingBlock:error:", SELECTOR(name),
                options, block, error);
}

static const char *text(id object, const char *getter) {
    return SEND(const char *, SEND(id, object, getter), "UTF8String");
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "m", body, "v@:");
    id object = SEND(id, cls, "new"), other = SEND(id, cls, "new"), error = nil;

    void *pool = objc_autoreleasePoolPush();
    id token = objc_retain(hook(cls, "m", BEFORE, "class", &error));
    CHECK(hook(object, "m", AFTER, "object", &error) && !error);
    CHECK(SEND(BOOL, token, "conformsToProtocol:", objc_getProtocol("AspectToken")));

    CHECK(!hook(object, "absent", AFTER, "", NULL));
    CHECK(!hook(cls, "absent", AFTER, "", &error));
    CHECK_TEXT(object_getClassName(error), "NSError");
    CHECK_EQUAL(SEND(long, error, "code"), AspectErrorDoesNotRespondToSelector);
    CHECK_TEXT(text(error, "domain"), "AspectErrorDomain");
    CHECK(strstr(text(error, "localizedDescription"), "-[Thing absent]"));
    CHECK(strstr(text(error, "description"), "-[Thing absent]"));
    CHECK(!hook(cls, "m", (size_t)1 << 40, "", &error));
    CHECK_EQUAL(SEND(long, error, "code"), AspectErrorInvalidArgument);
    objc_autoreleasePoolPop(pool);

    // A hook outlives its token.
    CHECK_SEND(object, "m", "class body object");
    CHECK_SEND(other, "m", "class body");
    CHECK(SEND(BOOL, token, "remove"));
    CHECK(!SEND(BOOL, token, "remove"));
    CHECK_SEND(object, "m", "body object");

    objc_release(token);
    objc_release(object);
    objc_release(other);
    CHECK_EQUAL(literal_copies, 0);
}
