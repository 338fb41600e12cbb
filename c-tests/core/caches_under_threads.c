// While methods are added and replaced, a send never runs another selector's IMP or a stale one.
#include "race.h"

enum { SELECTORS = 64, DEPTH = 3 };
static SEL selectors[SELECTORS];
static Class classes[DEPTH];
static id object;
static atomic_int newest[SELECTORS];
static atomic_bool done;

typedef struct { long version; SEL sel; } Answer;
#define VERSION(n) static Answer version##n(METHOD) { return (Answer){n, _cmd}; }
VERSION(0) VERSION(1) VERSION(2) VERSION(3)
static const IMP versions[] = {(IMP)version0, (IMP)version1, (IMP)version2, (IMP)version3};

// Versions 1 and 2 are overrides, each lower down; version 3 replaces the lowest.
static void change(void) {
    for (int version = 1; version <= 3; version++) {
        for (int i = 0; i < SELECTORS; i++) {
            Class cls = classes[version < DEPTH ? version : DEPTH - 1];
            class_replaceMethod(cls, selectors[i], versions[version], "{?=q:}@:");
            newest[i] = version;
            if (i % 16 == 0) _objc_flush_caches(classes[0]);
        }
    }
    done = true;
}

static void body(int thread) {
    if (thread == 0) change();
    for (bool is_last = false; !is_last; sched_yield()) {
        is_last = done;
        for (int i = 0; i < SELECTORS; i++) {
            int oldest = newest[i];
            Answer answer = ((Answer(*)(id, SEL))objc_msgSend)(object, selectors[i]);
            CHECK(answer.sel == selectors[i]);
            CHECK(answer.version >= oldest && answer.version <= newest[i] + 1);
        }
    }
}

int main(void) {
    for (long round = scaled(300); round > 0; round--) {
        classes[0] = make_class(NULL, "Top");
        classes[1] = make_class("Top", "Middle");
        classes[2] = make_class("Middle", "Bottom");
        for (int i = 0; i < SELECTORS; i++) {
            char name[16];
            snprintf(name, sizeof name, "m%d", i);
            selectors[i] = sel_registerName(name);
            ADD_METHOD(classes[0], name, version0, "{?=q:}@:");
            newest[i] = 0;
        }
        object = class_createInstance(classes[2], 0);
        done = false;
        race(3, body);
        object_dispose(object);
        for (int i = DEPTH - 1; i >= 0; i--) objc_disposeClassPair(classes[i]);
    }
}
