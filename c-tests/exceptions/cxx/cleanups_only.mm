// Objective-C++ that has destructors but no handlers needs no C++ library.
#include "../tracked.h"
#include "frames.h"
#include <dlfcn.h>

static int destroyed;

struct Local {
    ~Local() { destroyed++; }
};

int main() {
    CHECK(!dlsym(RTLD_DEFAULT, "__gxx_personality_v0"));
    auto body = [] {
        Local local;
        fail();
    };
    @autoreleasepool {
        CHECK_TEXT(catch_in_objc(body), "Problem");
    }
    CHECK_EQUAL(destroyed, 1);
    CHECK_EQUAL(alive, 0);
}
