// A name has one selector, however and wherever it is registered.
#include "race.h"

enum { THREADS = 3, NAMES = 2000 };
static SEL seen[THREADS][NAMES];

static void register_all(int thread) {
    for (int i = 0; i < NAMES; i++) {
        char name[32];
        snprintf(name, sizeof name, "name%d:", i);
        seen[thread][i] = sel_registerName(name);
        CHECK_TEXT(sel_getName(seen[thread][i]), name);
    }
}

int main(void) {
    CHECK(!objrt_lastError());
    char name[] = "with:and:";
    SEL sel = sel_registerName(name);
    name[0] = 'x';
    CHECK_TEXT(sel_getName(sel), "with:and:");
    CHECK(sel == sel_registerName("with:and:") && sel == sel_getUid("with:and:"));
    CHECK(sel_isEqual(sel, sel) && !sel_isEqual(sel, sel_registerName(name)));
    CHECK(sel_isMapped(sel) && !sel_isMapped((SEL)(void *[2]){name, name}));
    CHECK_TEXT(sel_getName(sel_registerName("")), "");

    Class cls = make_class(NULL, "Root");
    ADD_METHOD(cls, "with:and:", abort, "v@:@@");
    CHECK(method_getName(class_getInstanceMethod(cls, sel)) == sel);

    CHECK(!sel_registerName(NULL) && !sel_isMapped(NULL) && !sel_isEqual(sel, NULL));
    CHECK_TEXT(sel_getName(NULL), "<null selector>");

    race(THREADS, register_all);
    for (int i = 1; i < THREADS; i++) CHECK(!memcmp(seen[0], seen[i], sizeof seen[0]));
}
