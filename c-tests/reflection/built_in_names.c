// A built-in class has its name whenever the program has no registered class of that name.
#include "check.h"

static int times_listed(Class cls) {
    int found = 0;
    Class *list = objc_copyClassList(NULL);
    for (Class *next = list; *next; next++) found += *next == cls;
    free(list);
    return found;
}

int main(void) {
    Class root = objc_getClass("NSObject"), built_in = objc_getClass("NSString");
    for (int registers = 0; registers < 2; registers++) {
        Class own = objc_allocateClassPair(root, "NSString", 0);
        CHECK(own && !objc_allocateClassPair(root, "NSString", 0));
        CHECK(objc_getClass("NSString") == built_in && times_listed(built_in) == 1);
        if (registers) {
            objc_registerClassPair(own);
            CHECK(objc_getClass("NSString") == own && !times_listed(built_in));
        }
        objc_disposeClassPair(own);
        CHECK(objc_getClass("NSString") == built_in && times_listed(built_in) == 1);
    }
    CHECK(!objc_allocateClassPair(Nil, "NSObject", 0));
}
