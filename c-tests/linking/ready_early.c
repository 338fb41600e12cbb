// The runtime is ready before a program's own constructors, whichever way it is linked.
#include "check.h"

static id early;

__attribute__((constructor(101))) static void before_main(void) {
    early = SEND(id, make_class("NSObject", "Early"), "new");
}

int main(void) {
    CHECK(SEND(BOOL, early, "isKindOfClass:", objc_getClass("NSObject")));
    objc_release(early);
}
