// A plug-in whose class was promised another address, before it was opened.
#ifdef HOST
#import "objc/objc-check.h"
#include <dlfcn.h>

int main(UNUSED int count, char **arguments) {
    Class future = objc_getFutureClass("Promised");
    CHECK(dlopen(arguments[1], RTLD_NOW) && objc_getClass("Promised") == future);
}
#else
#import "symbols.h"

@interface Promised : NSObject
@end

DECLARE_SYMBOLS(Promised);
static const struct Symbols promised = SYMBOLS(Promised);

@implementation Promised
@end

__attribute__((constructor(101))) static void check(void) { check_symbols(&promised); }
#endif
