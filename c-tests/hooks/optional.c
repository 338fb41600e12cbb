// AspectOptionOptionalMethod hooks a protocol's optional method that the class lacks.
#include "trail.h"

enum { OPTIONAL = AspectOptionOptionalMethod };

typedef struct { long a, b, c; } Triple;

static long real_rows(METHOD) { return 7; }

static void add_one(aspect_info_t *info, UNUSED void *context) {
    long rows = -1;
    aspect_invokeOriginal(info);
    aspect_getReturnValue(info, &rows);
    rows++;
    aspect_setReturnValue(info, &rows);
    note(class_getName(aspect_getMethodClass(info)));
}

static BOOL responds(id object, const char *name) {
    BOOL answer = SEND(BOOL, object, "respondsToSelector:", SELECTOR(name));
    CHECK(answer == !!SEND(id, object, "methodSignatureForSelector:", SELECTOR(name)));
    return answer;
}

// The three hooks have just been installed.
static void check_stand_ins(id object, aspect_token_t rows, aspect_token_t height, aspect_token_t size) {
    CHECK(responds(object, "rows") && responds(object, "size") && !responds(object, "required"));
    CHECK_EQUAL(SEND(long, object, "rows"), 1);
    CHECK(SEND(double, object, "heightOf:", 2.5) == 0);
    IMP imp = class_getMethodImplementation_stret(object_getClass(object), SELECTOR("size"));
    Triple zero = ((Triple (*)(id, SEL))imp)(object, SELECTOR("size"));
    CHECK(!zero.a && !zero.b && !zero.c);
    CHECK_TRAIL("Delegate height size");

    CHECK(aspect_setEnabled(rows, NO) && responds(object, "rows"));
    CHECK_EQUAL(SEND(long, object, "rows"), 0);
    CHECK(aspect_setEnabled(rows, YES));
    CHECK_EQUAL(SEND(long, object, "rows"), 1);
    CHECK_TRAIL("Delegate");
    unhook(rows);
    CHECK(!responds(object, "rows") && responds(object, "size"));
    unhook(height), unhook(size);
    CHECK(!responds(object, "size") && !responds(object, "heightOf:"));
}

static aspect_token_t matching(const char *pattern, aspect_handler_t handler, char *label) {
    return aspect_hookMatching(pattern, INSTEAD | OPTIONAL, handler, label, NULL, NULL);
}

int main(void) {
    Protocol *parent = objc_allocateProtocol("Source"), *child = objc_allocateProtocol("Table");
    protocol_addMethodDescription(parent, SELECTOR("rows"), "q@:", NO, YES);
    protocol_addMethodDescription(parent, SELECTOR("heightOf:"), "d@:d", NO, YES);
    protocol_addMethodDescription(parent, SELECTOR("size"), "{Triple=qqq}@:", NO, YES);
    protocol_addMethodDescription(parent, SELECTOR("required"), "v@:", YES, YES);
    protocol_addMethodDescription(parent, SELECTOR("shared"), "q@:", NO, NO);
    objc_registerProtocol(parent);
    protocol_addProtocol(child, parent);
    objc_registerProtocol(child);
    Class cls = make_class("NSObject", "Delegate"), heir = make_class("Delegate", "Heir");
    class_addProtocol(cls, child);
    id object = SEND(id, cls, "new"), other = SEND(id, cls, "new"), junior = SEND(id, heir, "new");
    CHECK(!responds(object, "rows") && !responds(junior, "rows"));

    aspect_error_t error;
    CHECK(!aspect_hookClass(cls, SELECTOR("rows"), AFTER, do_nothing, NULL, NULL, NULL));
    CHECK(!aspect_hookClass(cls, SELECTOR("shared"), OPTIONAL, do_nothing, NULL, NULL, NULL));
    CHECK(!aspect_hookClass(cls, SELECTOR("required"), OPTIONAL, do_nothing, NULL, NULL, &error));
    CHECK(error.code == AspectErrorDoesNotRespondToSelector && strstr(error.message, "optional"));

    // The subclass has a site of its own.
    unhook(hook_class(heir, "rows", OPTIONAL, do_nothing, NULL));
    check_stand_ins(junior, hook_class(cls, "rows", INSTEAD | OPTIONAL, add_one, NULL),
                    hook_class(cls, "heightOf:", BEFORE | OPTIONAL, note_label, "height"),
                    hook_class(cls, "size", INSTEAD | OPTIONAL, note_label, "size"));
    check_stand_ins(junior, matching("-[Del* ro*]", add_one, NULL),
                    matching("-[* height*]", note_label, "height"),
                    matching("-[Heir size]", note_label, "size"));

    // Another hooked object of the class does not respond.
    aspect_token_t bystander = hook_object(other, "hash", AFTER, do_nothing, NULL);
    aspect_token_t rows = hook_object(object, "rows", INSTEAD | OPTIONAL, add_one, NULL);
    unsigned count;
    free(aspect_copyObjectHookList(object, &count));
    CHECK(count == 1 && !responds(other, "rows"));
    check_stand_ins(object, rows, hook_object(object, "heightOf:", AFTER | OPTIONAL, note_label, "height"),
                    hook_object(object, "size", INSTEAD | OPTIONAL, note_label, "size"));
    CHECK(object_getClass(object) == cls);
    unhook(bystander);

    Class meta = object_getClass((id)cls);
    hook_class(meta, "shared", INSTEAD | OPTIONAL | ONCE, add_one, NULL);
    CHECK(responds((id)heir, "shared") && SEND(long, heir, "shared") == 1 && !responds((id)heir, "shared"));

    // A real method takes the place of the stand-in.
    hook_class(cls, "rows", INSTEAD | OPTIONAL | AspectOptionOverrides, add_one, NULL);
    hook_object(object, "rows", INSTEAD | OPTIONAL, add_one, NULL);
    CHECK_EQUAL(SEND(long, object, "rows"), 2);
    ADD_METHOD(heir, "rows", real_rows, "q@:");
    CHECK_EQUAL(SEND(long, junior, "rows"), 8);
    ADD_METHOD(cls, "rows", real_rows, "q@:");
    CHECK_EQUAL(SEND(long, object, "rows"), 9);
    objc_release(object), objc_release(other), objc_release(junior);
}
