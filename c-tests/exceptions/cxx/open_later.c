// The C++ library may arrive after the runtime, and be visible to one plug-in alone.
#include "check.h"
#include <dlfcn.h>

int main(int argc, char **argv) {
    CHECK(argc == 2 && objc_getClass("NSObject"));
    CHECK(!dlopen("libstdc++.so.6", RTLD_LAZY | RTLD_NOLOAD));
    void *plugin = dlopen(argv[1], RTLD_NOW | RTLD_LOCAL);
    if (!plugin) FAIL("%s", dlerror());
    ((void (*)(void))dlsym(plugin, "run_tests"))();
}
