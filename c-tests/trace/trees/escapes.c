// No name or string reaches the terminal with its control characters.
#include "check.h"

static void nothing(METHOD) {}

int main(void) {
    Class cls = make_class("NSObject", "E\033[2J");
    ADD_CLASS_METHOD(cls, "say\"\n\xff:", nothing, "v@:*");
    SEND(void, cls, "say\"\n\xff:", &*"\\ é \a \xc2\x9b \xc3");
    //> +[E\x1b[2J say\"\n\xff:](E\x1b[2J, "\\ é \x07 \u{9b} \xc3")
}
