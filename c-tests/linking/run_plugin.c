// Opens a library, and runs its `main`.
#include <dlfcn.h>
#include <stdio.h>

int main(int count, char **arguments) {
    void *library = count == 2 ? dlopen(arguments[1], RTLD_NOW) : NULL;
    int (*its_main)(void) = library ? dlsym(library, "main") : NULL;
    if (its_main) return its_main();
    fprintf(stderr, "%s\n", dlerror());
    return 1;
}
