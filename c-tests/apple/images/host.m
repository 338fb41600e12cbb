// Hears of a plug-in before its +load, and knows its class's address before it is opened.
#import "objc/objc-check.h"
#include <dlfcn.h>
#include <elf.h>

@interface NSObject (Plugin)
- (const char *)text;
- (int)added;
@end

static const char *plugin;
static int images;

static void loaded(const struct mach_header *header) {
    Dl_info info;
    CHECK(dladdr(header, &info) && info.dli_fbase == header && !memcmp(header, ELFMAG, SELFMAG));
    images++;
    if (!strcmp(info.dli_fname, plugin)) note(objc_getClass("Plugin") ? "ready" : "early");
}

int main(UNUSED int count, char **arguments) {
    plugin = arguments[1];
    objc_addLoadImageFunc(loaded);
    CHECK_EQUAL(images, 1);
    Class future = objc_getFutureClass("Plugin");
    CHECK(future == objc_getFutureClass("Plugin") && !objc_getClass("Plugin"));
    CHECK(objc_getFutureClass("NSObject") == NSObject.class);

    CHECK(dlopen(plugin, RTLD_NOW));
    CHECK_NOTES("ready load");
    CHECK(images == 2 && objc_getClass("Plugin") == future);
    CHECK_TEXT(class_getImageName(future), plugin);
    CHECK_TEXT([[future new] text], "literal");
    CHECK_EQUAL([[NSObject new] added], 3);
}
