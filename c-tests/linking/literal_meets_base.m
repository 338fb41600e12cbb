// Gives a short literal to GNUstep Base, which it opens unless it is linked to it.
#include "check.h"
#include <dlfcn.h>
#import <objc/NSObject.h>

int main(void) {
    void *base = dlopen("libgnustep-base.so", RTLD_NOW);
    CHECK(base);
    unsigned short characters[2];
    SEND(void, @"hi", "getCharacters:", &characters[0]);
}
