// Three classes that get ivars from their implementations, and the checks of where those are.
#ifdef FORWARD
@class NSObject;
NSObject *same_object(NSObject *object);
#endif

#if defined(OWN_ROOT)
#import <objc/runtime.h>
@protocol NSObject
@end
OBJC_ROOT_CLASS
@interface NSObject <NSObject> {
    Class isa;
}
@end
#elif defined(MODULES)
@import Foundation;
#else
#import <objc/NSObject.h>
#endif
#include "../check.h"

@interface Vehicle : NSObject {
  @public
    unsigned parked : 1;
}
@property long miles;
@property int seats;
@end

@interface Truck : Vehicle {
  @public
    char axles;
    long load;
}
@property(assign) NSObject *driver;
@end

@interface Tanker : Truck {
  @public
    short valves;
}
@end

// Where compiled code finds an ivar is where the runtime says that it is.
#define CHECK_PLACE(object, ivar)                             \
    CHECK_EQUAL((char *)&object->ivar - (char *)object,       \
                ivar_getOffset(class_getInstanceVariable(object_getClass(object), #ivar)))

#define CHECK_TANKER()                                                                  \
    do {                                                                                \
        Tanker *it = class_createInstance(objc_getClass("Tanker"), 0);                  \
        it->parked = 1, it.miles = -2, it.seats = -3;                                   \
        it->axles = 4, it->load = -5, it.driver = it, it->valves = -6;                  \
        CHECK(it->parked == 1 && it.miles == -2 && it.seats == -3);                     \
        CHECK(it->axles == 4 && it->load == -5 && it.driver == it && it->valves == -6); \
        CHECK_PLACE(it, axles);                                                         \
        CHECK_PLACE(it, load);                                                          \
        CHECK_PLACE(it, valves);                                                        \
    } while (0)
