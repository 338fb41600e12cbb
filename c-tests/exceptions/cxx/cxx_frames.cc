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
