// Weak variables from before Base was opened go on working beside those made afterwards.
#include "../../check.h"
#include <dlfcn.h>

static int holds(id *weak, id expected) {
    id loaded = objc_loadWeakRetained(weak);
    objc_release(loaded);
    return loaded == expected;
}

int main(UNUSED int argc, char **argv) {
    id first = class_createInstance(make_class(NULL, "Early"), 0);
    id second = class_createInstance(object_getClass(first), 0);
    id early, reassigned, copied, late;
    objc_initWeak(&early, first);
    objc_initWeak(&reassigned, first);
    CHECK(early == first);

    if (!dlopen(argv[1], RTLD_NOW)) FAIL("%s", dlerror());
    CHECK(objc_getClass("NSPointerArray"));
    objc_copyWeak(&copied, &early);
    objc_initWeak(&late, first);
    objc_storeWeak(&reassigned, second);
    CHECK(holds(&early, first) && holds(&copied, first) && holds(&late, first));
    objc_release(first);
    CHECK(!early && holds(&copied, nil) && holds(&late, nil) && holds(&reassigned, second));
    objc_release(second);
    CHECK(holds(&reassigned, nil));
    return 0;
}
