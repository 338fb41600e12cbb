// A weak variable follows its object without keeping it alive, and is nil once it dies.
#include "mortal.h"

static id global;

static void store_self(METHOD) {
    CHECK(!objc_loadWeakRetained(&global));
    CHECK(!objc_storeWeak(&global, self) && !objc_loadWeak(&global));
    SEND_SUPER(void, "Mortal");
}

static BOOL refuse(METHOD) { return NO; }

int main(void) {
    id first = new_mortal(), second = new_mortal(), many[100], copied, moved, reused;
    for (int i = 0; i < 100; i++) CHECK(objc_initWeak(&many[i], first) == first);
    CHECK_EQUAL(retain_count(first), 1);
    void *pool = objc_autoreleasePoolPush();
    CHECK(objc_loadWeak(&many[0]) == first && objc_loadWeakRetained(&many[1]) == first);
    objc_autoreleasePoolPop(pool);
    CHECK_EQUAL(retain_count(first), 2);
    objc_release(first);

    objc_copyWeak(&copied, &many[0]);
    objc_moveWeak(&moved, &many[1]);
    CHECK(copied == first && many[0] == first && moved == first && !many[1]);
    CHECK(objc_storeWeak(&many[0], second) == second);
    objc_initWeak(&reused, first);
    objc_destroyWeak(&reused);
    reused = first;
    objc_release(first);
    CHECK(deaths == 1 && !copied && !moved && many[0] == second && reused == first);
    for (int i = 1; i < 100; i++) CHECK(!many[i]);
    objc_release(second);
    CHECK(!many[0]);

    Class clinging = make_class("Mortal", "Clinging");
    ADD_METHOD(clinging, "dealloc", store_self, "v@:");
    objc_release(objc_storeWeak(&global, class_createInstance(clinging, 0)));
    CHECK(deaths == 3 && !global);
    CHECK(objc_storeWeak(&global, (id)clinging) && objc_loadWeakRetained(&global) == (id)clinging);
    objc_disposeClassPair(clinging);
    CHECK(!global);

    id shy = new_mortal();
    objc_storeWeak(&global, shy);
    ADD_METHOD(mortal_class(), "retainWeakReference", refuse, "c@:");
    CHECK(!objc_loadWeakRetained(&global));
    ADD_METHOD(mortal_class(), "allowsWeakReference", refuse, "c@:");
    CHECK(!objc_storeWeak(&global, shy));
    objc_release(shy);
}
