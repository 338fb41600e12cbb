// host PLUG-IN...: throws through each in turn, where the last one was until it was unloaded.
#include "../tracked.h"
#include <dlfcn.h>

static void (*relay)(void (*work)(void));

static void throw_through(void) {
    for (int i = 0; i < 3; i++) CHECK_THROWS(Problem, relay(fail));
}

int main(int argc, char **argv) {
    for (int i = 1; i < argc; i++) {
        void *plugin = dlopen(argv[i], RTLD_NOW);
        CHECK(plugin && (relay = dlsym(plugin, "relay")));
        RUN(throw_through);
        CHECK(dlclose(plugin) == 0 && !dlopen(argv[i], RTLD_NOW | RTLD_NOLOAD));
    }
}
