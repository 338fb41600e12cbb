// A program that has its own NSException gets that from the runtime.
#include "check.h"

__attribute__((objc_root_class))
@interface NSException {
    Class isa;
}
@end

static int made;

@implementation NSException
+ (id)exceptionWithName:(id)name reason:(UNUSED id)reason userInfo:(UNUSED id)userInfo {
    CHECK_TEXT(SEND(const char *, name, "UTF8String"), "NSInvalidArgumentException");
    made++;
    static id only;
    return only ?: (only = class_createInstance(self, 0));
}
@end

int main(void) {
    @try {
        SEND(void, objc_getClass("NSObject"), "fly");
        FAIL("nothing was raised");
    } @catch (NSException *exception) {
        CHECK(object_getClass(exception) == objc_getClass("NSException"));
    }
    CHECK_EQUAL(made, 1);
}
