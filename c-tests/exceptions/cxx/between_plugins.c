// An object that one plug-in's C++ library has rethrown is caught by any other's.
#include "check.h"
#include <dlfcn.h>

static void *symbol(const char *path, const char *name) {
    void *plugin = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!plugin) FAIL("%s", dlerror());
    return dlsym(plugin, name);
}

int main(int argc, char **argv) {
    id object = class_createInstance(objc_getClass("NSObject"), 0);
    for (int from = 1; from < argc; from++) {
        for (int to = 1; to < argc; to++) {
            id (*catch_from)(void *, id) = symbol(argv[to], "catch_from");
            CHECK(catch_from(symbol(argv[from], "throw_on"), object) == object);
            CHECK_EQUAL(SEND(size_t, object, "retainCount"), 1);
            CHECK_EQUAL(((int (*)(void))symbol(argv[from], "in_flight"))(), 0);
            CHECK_EQUAL(((int (*)(void))symbol(argv[to], "in_flight"))(), 0);
        }
    }
    objc_release(object);
}
