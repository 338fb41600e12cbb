// An instance of any size starts as zeros, also in memory that has been used before.
#include "check.h"

int main(void) {
    Class cls = objc_getClass("NSObject");
    for (size_t extra = 0; extra < 100; extra++) {
        for (int round = 0; round < 2; round++) {
            id object = class_createInstance(cls, extra);
            unsigned char *bytes = object_getIndexedIvars(object);
            for (size_t i = 0; i < extra; i++) {
                CHECK_EQUAL(bytes[i], 0);
                bytes[i] = 0xff;
            }
            objc_release(object);
        }
    }
}
