// A before or after handler leaves errno as it was, unless it sets the result. An instead handler
// stands for the method.
#include "arrangements.h"
#include <errno.h>
#include <objc/invocation.h>
#include <objc/objc-exception.h>

enum { CALLERS = 1001, METHODS, HANDLERS };

static id object;
static int found;

static int fail(METHOD) { return found = errno, errno = METHODS, -1; }
static int succeed(METHOD) { return found = errno, 0; }
static int throw(METHOD) { errno = METHODS, objc_exception_throw(self); }

static void spoil(UNUSED aspect_info_t *info, UNUSED void *letter) { errno = HANDLERS; }
static void clear(UNUSED aspect_info_t *info, UNUSED void *letter) { errno = 0; }

static void expect_callers(aspect_info_t *info, void *letter) {
    CHECK_EQUAL(errno, CALLERS);
    spoil(info, letter);
}

static void expect_methods(aspect_info_t *info, void *letter) {
    CHECK_EQUAL(errno, METHODS);
    spoil(info, letter);
}

static void set_then_spoil(aspect_info_t *info, UNUSED void *letter) {
    aspect_setReturnValue(info, &(int){-2});
    errno = HANDLERS;
}

static void spoil_then_set(aspect_info_t *info, UNUSED void *letter) {
    errno = HANDLERS;
    objrt_invocationSetReturnValue(aspect_getInvocation(info), &(int){-2});
}

static void invoke_then_spoil(aspect_info_t *info, void *letter) {
    aspect_invokeOriginal(info);
    expect_methods(info, letter);
}

// What the caller finds in errno.
static int errno_after(const char *name, const char *letters, aspect_handler_t handler) {
    struct hooks hooks = install(object, name, letters, handler);
    SEL sel = sel_registerName(name);
    found = errno = CALLERS;
    CALL(int, object, sel);
    int left = errno;
    CHECK_EQUAL(found, CALLERS);
    uninstall(hooks);
    return left;
}

static void send_throw(UNUSED void *context) { SEND(int, object, "throw"); }

int main(void) {
    Class cls = make_class("NSObject", "File");
    ADD_METHOD(cls, "fail", fail, "i@:");
    ADD_METHOD(cls, "succeed", succeed, "i@:");
    ADD_METHOD(cls, "throw", throw, "i@:");
    object = class_createInstance(cls, 0);
    void *pool = objc_autoreleasePoolPush();

    FOR_EACH_ARRANGEMENT(letters) {
        aspect_handler_t handler = is_in_place(letters) ? spoil : watch;
        CHECK_EQUAL(errno_after("fail", letters, handler), METHODS);
        CHECK_EQUAL(errno_after("succeed", letters, handler), CALLERS);
        struct hooks hooks = install(object, "throw", letters, handler);
        objc_release(objrt_try(send_throw, NULL));
        CHECK_EQUAL(errno, METHODS);
        uninstall(hooks);
    }
    // Nor does one handler see another's.
    CHECK_EQUAL(errno_after("fail", "bb", expect_callers), METHODS);
    CHECK_EQUAL(errno_after("fail", "afa", expect_methods), METHODS);

    CHECK_EQUAL(errno_after("fail", "a", set_then_spoil), HANDLERS);
    CHECK_EQUAL(errno_after("succeed", "f", spoil_then_set), HANDLERS);
    CHECK_EQUAL(errno_after("fail", "i", spoil), HANDLERS);
    CHECK_EQUAL(errno_after("fail", "i", invoke_then_spoil), HANDLERS);

    // A later handler that only watches leaves the errno that came with the new result.
    struct hooks setter = install((id)cls, "fail", "a", set_then_spoil);
    CHECK_EQUAL(errno_after("fail", "a", clear), HANDLERS);
    uninstall(setter);
    objc_autoreleasePoolPop(pool);
}
