// Other languages link to a class's own symbol. It means Base's class, and not the built-in one.
#include "check.h"
#include <dlfcn.h>

extern struct objc_class root __asm__("._OBJC_CLASS_NSObject");

// A word in data, since a C compiler would otherwise ask for a copy of the class.
static struct objc_class *volatile linked = &root;

int main(void) {
    CHECK(linked == class_getSuperclass(objc_getClass("NSArray")));
    CHECK(linked == objc_getClass("NSObject"));
    CHECK(dlsym(RTLD_DEFAULT, "._OBJC_CLASS_NSString") == objc_getClass("NSString"));
    return 0;
}
