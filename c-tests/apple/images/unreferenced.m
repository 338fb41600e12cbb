// Nothing refers to the class and the category of plugin.m, yet they are ready for a constructor.
#import "objc/objc-check.h"

__attribute__((constructor(101))) static void first(void) { note("constructor"); }

int main(void) {
    CHECK_NOTES("load constructor");
    CHECK(class_conformsToProtocol(objc_getClass("Plugin"), objc_getProtocol("Early")));
    CHECK(class_respondsToSelector(objc_getClass("NSObject"), sel_registerName("added")));
}
