// Selectors keep their identity and their types when there are many, and typings that arrive after
// the first question count as those before it do.
#include "check.h"
#include <objc/objc-gcc.h>

enum { COUNT = 1000 };

static void mapped(void) {
    for (int i = 0; i < COUNT; i++) {
        char name[24];
        sprintf(name, "name%d", i);
        SEL sel = sel_registerName(name);
        CHECK(sel_isMapped(sel) && sel_isMapped(sel_registerTypedName(name, "v@:")));
        // A record that points beside a selector is none.
        CHECK(!sel_isMapped((SEL)(void *[2]){(char *)sel + 8}));
    }
    CHECK(sel_isMapped(sel_registerName("retain")));
}

static void typings_of_one_name(void) {
    static SEL typed[COUNT];
    char types[40];
    for (int i = 0; i < COUNT; i++) {
        sprintf(types, "v@:^{Type%d}", i);
        typed[i] = sel_registerTypedName("take:", types);
        CHECK_TEXT(sel_getTypeEncoding(typed[i]), types);
    }
    unsigned count;
    SEL *all = sel_copyTypedSelectorList("take:", &count);
    CHECK_EQUAL(count, 1 + COUNT);
    for (int i = 0; i < COUNT; i++) {
        sprintf(types, "v24@0:8^{Type%d}16", i);
        CHECK(sel_registerTypedName("take:", types) == typed[i] && all[1 + i] == typed[i]);
    }
    free(all);
}

int main(void) {
    Class first = make_class("NSObject", "First");
    Class unfinished = objc_allocateClassPair(first, "Unfinished", 0);
    ADD_METHOD(first, "early", abort, "i@:");
    ADD_CLASS_METHOD(unfinished, "pending", abort, "f@:");
    CHECK_TEXT(sel_getTypeEncoding(sel_getTypedSelector("early")), "i@:");

    objc_registerClassPair(unfinished);
    CHECK_TEXT(sel_getTypeEncoding(sel_getTypedSelector("pending")), "f@:");
    ADD_METHOD(unfinished, "early", abort, "i16@0:8");
    CHECK(sel_getTypedSelector("early"));
    ADD_CLASS_METHOD(first, "early", abort, "d@:");
    CHECK(!sel_getTypedSelector("early"));

    mapped();
    typings_of_one_name();
}
