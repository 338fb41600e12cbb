// An object inherits nothing from one that died just before it with things attached.
#include "check.h"

static int key, deaths;

static void count_death(METHOD) {
    deaths++;
    object_dispose(self);
}

// The count of such an object is in its side data.
static id in_own_memory(Class cls, void *memory) { return objc_constructInstance(cls, memset(memory, 0, 16)); }

int main(void) {
    Class cls = make_class("NSObject", "Brief");
    ADD_METHOD(cls, "dealloc", count_death, "v@:");
    id variables[8], later;
    for (int held = 1; held <= 8; held++) {
        id first = class_createInstance(cls, 0);
        for (int i = 0; i < held; i++) objc_initWeak(&variables[i], first);
        if (held % 3 == 0) objc_setAssociatedObject(first, &key, (id)cls, OBJC_ASSOCIATION_ASSIGN);
        objc_release(first);
        CHECK_EQUAL(deaths, held);

        _Alignas(16) char memory[16];
        id second = in_own_memory(cls, memory);
        CHECK(objc_initWeak(&later, second) == second);
        CHECK_EQUAL(SEND(unsigned long, second, "retainCount"), 1);
        CHECK(!objc_getAssociatedObject(second, &key));
        // These are no longer weak variables, so the second death must not clear them.
        for (int i = 0; i < held; i++) {
            CHECK(!variables[i]);
            variables[i] = second;
        }
        objc_destructInstance(second);
        CHECK(!later);
        for (int i = 0; i < held; i++) CHECK(variables[i] == second);
    }
}
