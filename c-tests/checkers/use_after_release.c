// A heap checker must see each object: this reads one that has been freed.
#include "check.h"

int main(void) {
    id object = class_createInstance(objc_getClass("NSObject"), 0);
    objc_release(object);
    return !*(void *volatile *)object;
}
