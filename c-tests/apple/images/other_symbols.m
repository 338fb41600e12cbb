// Takes the address of a class that is in another file, and makes no other use of it.
#import "symbols.h"

DECLARE_SYMBOLS(Other);
static const struct Symbols other = SYMBOLS(Other);

int main(void) {
    check_symbols(&other);
    CHECK_IN_CODE(Other);
    return 0;
}
