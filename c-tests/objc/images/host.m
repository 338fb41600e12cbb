// Classes, categories and protocols across images, whichever comes first.
// The arguments are two copies of a plug-in.
#import "host.h"
#include <dlfcn.h>

@implementation Host
+ (void)load { note("Host"); }
- (int)version { return 1; }
@end

@interface Twin : NSObject
@end
@implementation Twin
+ (void)load { note("Twin"); }
@end

@interface NSObject (Elsewhere)
+ (Protocol *)protocol;
- (const char *)origin;
@end

static void on_class(Class cls, UNUSED void *context) { note(cls ? "registered" : "Nil"); }

static objc_hook_getImageName next_hook;

static BOOL name_twin(Class cls, const char **name) {
    if (cls != Twin.class) return next_hook(cls, name);
    *name = "elsewhere";
    return YES;
}

static void check_image_names(const char *program, const char *plugin) {
    CHECK_TEXT(class_getImageName(Host.class), program);
    CHECK_TEXT(class_getImageName(objc_getClass("Plugin")), plugin);
    CHECK(!class_getImageName(make_class("Host", "Made")) && !class_getImageName(Nil));

    unsigned count;
    const char **names = objc_copyImageNames(&count);
    CHECK_EQUAL(count, 4);
    CHECK(!strcmp(names[3], plugin) && !names[4]);
    free(names);
    names = objc_copyClassNamesForImage(plugin, &count);
    CHECK(count == 1 && !strcmp(names[0], "Plugin"));
    free(names);
    CHECK(!objc_copyClassNamesForImage("nowhere", &count) && count == 0);

    objc_setHook_getImageName(name_twin, &next_hook);
    CHECK_TEXT(class_getImageName(Twin.class), "elsewhere");
    CHECK_TEXT(class_getImageName(Host.class), program);
}

int main(UNUSED int argc, char **argv) {
    CHECK_NOTES("Host Guest Twin Host(Library)");
    CHECK_ERROR("class Twin is defined in both");
    Guest *guest = [Guest new];
    CHECK_EQUAL(guest.version, 2);
    CHECK_TEXT(guest.origin, "library");

    CHECK(objrt_onClassRegistered(on_class, NULL));
    void *handle = dlopen(argv[1], RTLD_NOW);
    CHECK(handle && !dlclose(handle));
    CHECK_NOTES("registered Plugin Host(Plugin)");
    CHECK_TEXT(guest.origin, "plug-in");
    Class plugin = objc_getClass("Plugin");
    CHECK([plugin protocol] == @protocol(Shared) && [plugin superclass] == Host.class);
    check_image_names(argv[0], argv[1]);

    CHECK((handle = dlopen(argv[2], RTLD_NOW)));
    CHECK_ERROR("class Plugin is defined in both");
    Class duplicate = ((Class(*)(void))dlsym(handle, "plugin_class"))();
    CHECK(objc_getClass("Plugin") == plugin && duplicate && duplicate != plugin);
    RELEASE(guest);
}
