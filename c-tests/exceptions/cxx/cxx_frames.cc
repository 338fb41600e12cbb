#include "frames.h"
#include <exception>

const char *catch_in_cxx(void (*body)(void)) {
    try {
        body();
    } catch (const std::exception &) {
        return "std::exception";
    } catch (...) {
        return "...";
    }
    return "nothing";
}

void rethrow_in_cxx(void (*body)(void)) {
    try {
        body();
    } catch (...) {
        throw;
    }
}

void keep_in_cxx(void (*body)(void)) {
    std::exception_ptr kept;
    try {
        body();
    } catch (...) {
        kept = std::current_exception();
    }
    std::rethrow_exception(kept);
}
