// Modules arrive in any order, and by dlopen. Usage: main PLUGIN EXPECTED-ORDER
#include "classes.h"
#include <dlfcn.h>

static char events[200];

void note(const char *event) {
    strcat(strcat(events, *events ? " " : ""), event);
}

static void loaded(Class cls, struct objc_category *category) {
    EXPECT(cls == objc_getClass(category ? "Child" : "Plugin"));
    note("callback");
}

int main(int argc, char **argv) {
    EXPECT(argc == 3);
    EXPECT_TEXT(events, argv[2]);
    EXPECT([Child depth] == 2);
    EXPECT_TEXT([Child extra], "extra");

    *events = 0;
    _objc_load_callback = loaded;
    EXPECT(!sel_getTypedSelector("onlyDefined") && !sel_getTypedSelector("onlyDeclared"));
    void *plugin = dlopen(argv[1], RTLD_NOW);
    EXPECT(plugin);
    // GCC's own runtime would be left pointing into the image.
    if (dlsym(dlopen(NULL, RTLD_NOW), "objrt_lastError")) EXPECT(!dlclose(plugin));
    EXPECT_TEXT(sel_getTypeEncoding(sel_getTypedSelector("onlyDefined")), "d16@0:8");
    EXPECT_TEXT(sel_getTypeEncoding(sel_getTypedSelector("onlyDeclared")), "f16@0:8");
    EXPECT_TEXT(events, "plugin callback callback");
    EXPECT([Child depth] == 7 && [objc_getClass("Plugin") depth] == 7);
    return 0;
}
