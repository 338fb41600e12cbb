// A look-up hook may ask for the name that it is asked about. It is called again only for another
// name, on another thread, or after it has returned.
#include "check.h"
#include <objc/objc-gcc.h>
#include <pthread.h>

static objc_hook_getClass next;
static int hook_calls, handler_calls;
static _Thread_local bool is_second_thread;

static void *look_on_second_thread(void *name) {
    is_second_thread = true;
    return objc_getClass(name);
}

static BOOL load_on_demand(const char *name, Class *cls) {
    hook_calls++;
    if (!strcmp(name, "Present")) make_class("NSObject", name);
    if (!strcmp(name, "Ping")) CHECK(!objc_getClass("Pong"));
    if (!strcmp(name, "Pong")) CHECK(!objc_getClass("Ping"));
    if (!strcmp(name, "Shared") && !is_second_thread) {
        pthread_t thread;
        CHECK(!pthread_create(&thread, NULL, look_on_second_thread, "Shared"));
        pthread_join(thread, NULL);
    }
    char copy[16];
    *cls = objc_getClass(strcpy(copy, name));
    CHECK(objc_lookUpClass(name) == *cls);
    return *cls ? YES : next(name, cls);
}

static Class unknown_class(const char *name) {
    handler_calls++;
    return objc_getClass(name);
}

static int calls_for(const char *name, bool exists) {
    hook_calls = handler_calls = 0;
    CHECK_EQUAL(objc_getClass(name) != Nil, exists);
    return hook_calls;
}

int main(void) {
    objc_setHook_getClass(load_on_demand, &next);
    CHECK_EQUAL(calls_for("Missing", false), 1);
    CHECK_EQUAL(calls_for("Missing", false), 1);
    CHECK_EQUAL(calls_for("Present", true), 1);
    CHECK_EQUAL(calls_for("Ping", false), 2);
    CHECK_EQUAL(calls_for("Shared", false), 2);

    objc_setGetUnknownClassHandler(unknown_class);
    CHECK_EQUAL(calls_for("Missing", false), 1);
    CHECK_EQUAL(handler_calls, 1);
}
