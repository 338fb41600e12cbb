// Ivars stay apart in whichever order one file implements its classes, and names keep their meaning.
#include "classes.h"

#ifdef EARLY_ACCESS
// Reading a bit-field makes clang lay out the class.
unsigned is_parked(Vehicle *vehicle) { return vehicle->parked; }
#endif

#define IMPLEMENT(name) @implementation name @end
IMPLEMENT(FIRST)
IMPLEMENT(SECOND)
IMPLEMENT(THIRD)

#ifdef OWN_ROOT
IMPLEMENT(NSObject)
#endif

@implementation NSObject (Naming)
+ (const char *)methodName {
    return __func__;
}
@end

#ifdef __cplusplus
template <class T> static T twice(T value) { return value + value; }
static int order, first = ++order, second = ++order;
#else
static int tentative;
#endif

NSObject *same_object(NSObject *object) { return object; }

int main(void) {
    CHECK_TANKER();
    CHECK_TEXT([NSObject methodName], "+[NSObject(Naming) methodName]");
    CHECK_TEXT(protocol_getName(@protocol(NSObject)), "NSObject");
    CHECK(strstr(@encode(NSObject), "{NSObject="));
    CHECK(strstr(property_getAttributes(class_getProperty(objc_getClass("Truck"), "driver")), "\"NSObject\""));
#ifdef __cplusplus
    CHECK(twice(first) == 2 && second == 2);
#else
    CHECK_EQUAL(tentative, 0);
#endif
}
