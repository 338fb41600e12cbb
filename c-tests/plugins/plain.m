// A plug-in, or a program that opens one, with nothing in it but the runtime.
#include <dlfcn.h>
#import <objc/NSObject.h>
#include <stdlib.h>

int main(void) {
    const char *path = getenv("PLUGIN");
    return ![[NSObject new] hash] || (path && !dlopen(path, RTLD_NOW));
}
