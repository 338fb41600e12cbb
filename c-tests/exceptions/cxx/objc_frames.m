#include "frames.h"

@class Problem;

const char *catch_in_objc(void (*body)(void)) {
    @try {
        body();
    } @catch (Problem *problem) {
        return "Problem";
    } @catch (id object) {
        return "id";
    } @catch (...) {
        return "...";
    }
    return "nothing";
}

void rethrow_in_objc(void (*body)(void), int *count) {
    @try {
        body();
    } @catch (...) {
        ++*count;
        @throw;
    } @finally {
        ++*count;
    }
}
