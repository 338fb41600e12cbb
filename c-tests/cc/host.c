// A program that knows nothing of Objective-C, and runs a plug-in's main.
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **arguments) {
    void *plugin = dlopen(arguments[count - 1], RTLD_NOW);
    if (!plugin) {
        fprintf(stderr, "%s\n", dlerror());
        return 1;
    }
    return ((int (*)(void))dlsym(plugin, "main"))();
}
