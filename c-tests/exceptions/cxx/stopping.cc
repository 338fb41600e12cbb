// objrt_tryAny stops a C++ exception and a thread's exit, which can then be sent on or deleted.
#include <objc/objc-exception.h>
#include <pthread.h>

#include <stdexcept>
#include <thread>

#include "check.h"

static int living;

struct Jam : std::runtime_error {
    Jam() : std::runtime_error("tray 2") { living++; }
    ~Jam() override { living--; }
};

static objrt_foreign_t stop(void (*body)(void *)) {
    objrt_foreign_t foreign = {};
    CHECK(!objrt_tryAny(body, &living, &foreign));
    CHECK_EQUAL(std::uncaught_exceptions(), 0);
    return foreign;
}

static void jam(void *) { throw Jam(); }

static void *leave_late(void *) {
    objrt_foreign_t ending = stop([](void *result) { pthread_exit(result); });
    CHECK(ending.is_exit && !ending.type_name);
    objrt_rethrowForeign(ending.unwind_header);
}

int main() {
    CHECK(!stop([](void *) {}).unwind_header);

    objrt_foreign_t foreign = {};
    id object = class_createInstance(objc_lookUpClass("NSObject"), 0);
    auto raise = [](void *thrown) { objc_exception_throw(static_cast<id>(thrown)); };
    CHECK(objrt_tryAny(raise, object, &foreign) == object && !foreign.unwind_header);

    foreign = stop(jam);
    CHECK_TEXT(foreign.type_name, "3Jam");
    CHECK_TEXT(foreign.reason, "tray 2");
    CHECK(!foreign.is_exit && living == 1);
    objrt_deleteForeign(foreign.unwind_header);
    CHECK(living == 0 && std::uncaught_exceptions() == 0);

    foreign = stop(jam);
    std::thread([&] {
        try {
            objrt_rethrowForeign(foreign.unwind_header);
        } catch (const Jam &) {
            CHECK_EQUAL(std::uncaught_exceptions(), 0);
        }
    }).join();
    CHECK_EQUAL(living, 0);

    pthread_t thread;
    void *result;
    CHECK(!pthread_create(&thread, nullptr, leave_late, nullptr) && !pthread_join(thread, &result));
    CHECK(result == &living);
}
