// A plug-in for between_plugins.c. Each build of it has a C++ library of its own.
#include "check.h"
#include <exception>
#include <objc/NSObject.h>

#define EXPORT extern "C" __attribute__((visibility("default")))

EXPORT void throw_on(id object) {
    try {
        @throw object;
    } catch (NSObject *) {
        throw;
    }
}

EXPORT id catch_from(void (*thrower)(id), id object) {
    std::exception_ptr kept;
    try {
        thrower(object);
    } catch (const std::exception &) {
    } catch (NSObject *) {
        kept = std::current_exception();
    }
    @try {
        std::rethrow_exception(kept);
    } @catch (NSObject *caught) {
        return caught;
    }
}

EXPORT int in_flight() { return std::uncaught_exceptions(); }
