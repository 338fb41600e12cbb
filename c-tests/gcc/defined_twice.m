// Built as a program and as a plug-in, which both define the class. The first is kept.
#include "alone/root.h"
#include <dlfcn.h>

int main(int count, char **arguments) {
    Class first = objc_getClass("Root");
    EXPECT(count == 2 && dlopen(arguments[1], RTLD_NOW));
    EXPECT(first && objc_getClass("Root") == first && object_getClass([Root new]) == first);
    return 0;
}
