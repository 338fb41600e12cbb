// `release` runs once, as soon as its hook is gone and the hook's last call has ended.
#include "mortal.h"
#include "trail.h"

static aspect_token_t token;
static int releases;

NOTING_METHOD(body)

static void remove_token(UNUSED aspect_info_t *info, UNUSED void *context) {
    unhook(token);
    note(releases ? "released" : "kept");
}

// A callback may use the runtime: no lock is held.
static void release_and_hook(void *cls) {
    releases++;
    unhook(hook_class(cls, "m", AFTER, do_nothing, NULL));
}

static void attach_mortal(void *object) {
    id value = new_mortal();
    objc_setAssociatedObject(object, &releases, value, OBJC_ASSOCIATION_RETAIN_NONATOMIC);
    objc_release(value);
}

static void install(Class cls, id object, const char *name, aspect_handler_t handler) {
    SEL sel = SELECTOR(name);
    aspect_token_t previous = token;
    releases = 0;
    token = object ? aspect_hookObject(object, sel, BEFORE, handler, &releases, count_release, 0)
                   : aspect_hookClass(cls, sel, BEFORE, handler, &releases, count_release, 0);
    CHECK(aspect_isInstalled(token) && token != previous);
}

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "m", body, "v@:");
    ADD_METHOD(cls, "other", body, "v@:");
    id object = SEND(id, cls, "new");

    for (int i = 0; i < 2; i++) {
        id target = i ? object : nil;
        install(cls, target, "m", do_nothing);
        CHECK_SEND(object, "m", "body");
        CHECK_EQUAL(releases, 0);
        unhook(token);
        CHECK_EQUAL(releases, 1);

        install(cls, target, "m", remove_token);
        CHECK_SEND(object, "m", "kept body");
        CHECK_EQUAL(releases, 1);

        // A running call of another method is not one of this hook's.
        install(cls, target, "m", do_nothing);
        hook_object(object, "other", BEFORE | ONCE, remove_token, NULL);
        CHECK_SEND(object, "other", "released body");
        CHECK_EQUAL(releases, 1);
    }

    releases = 0;
    unhook(aspect_hookClass(cls, SELECTOR("m"), AFTER, do_nothing, cls, release_and_hook, NULL));
    CHECK_EQUAL(releases, 1);

    install(cls, object, "dealloc", do_nothing);
    objc_release(object);
    aspect_error_t error;
    CHECK(releases == 1 && !aspect_remove(token, &error));
    CHECK_EQUAL(error.code, AspectErrorRemoveObjectAlreadyDeallocated);

    // What a callback attaches to the dying object goes with it.
    object = SEND(id, cls, "new");
    CHECK(aspect_hookObject(object, SELECTOR("m"), AFTER, do_nothing, object, attach_mortal, NULL));
    objc_release(object);
    CHECK_EQUAL(deaths, 1);

    // A class takes its hooks, its metaclass's and its hidden subclass with it.
    install(cls, nil, "m", do_nothing);
    aspect_token_t on_meta = aspect_hookClass(object_getClass((id)cls), SELECTOR("new"), BEFORE,
                                              do_nothing, &releases, count_release, NULL);
    objc_disposeClassPair(cls);
    CHECK(!aspect_isInstalled(token) && !aspect_isInstalled(on_meta));
    CHECK_EQUAL(releases, 2);
    CHECK(!objc_lookUpClass("Thing") && !objc_lookUpClass("Thing_Aspects_"));
}
