// A program that knows nothing of the runtime opens Base, which brings the runtime with it.
#include <dlfcn.h>
#include <stdio.h>

int main(int argc, char **argv) {
    void *base = argc == 2 ? dlopen(argv[1], RTLD_NOW) : NULL;
    if (!base) return puts(dlerror()), 1;
    void *(*class_named)(const char *) = dlsym(base, "objc_getClass");
    return !(dlsym(base, "objrt_lastError") && class_named("NSArray") && class_named("__NSStackBlock__"));
}
