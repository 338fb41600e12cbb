// A destructor may dispose of the class of the object that is dying.
#import <Foundation/Foundation.h>
#include <objc/runtime.h>
#include <stdlib.h>

static Class passing;
static int destructions;

static void destruct(id self, SEL _cmd) {
    objc_disposeClassPair(passing);
    destructions++;
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Class owner = objc_allocateClassPair([NSObject class], "Owner", 0);
    class_addMethod(owner, sel_registerName(".cxx_destruct"), (IMP)destruct, "v@:");
    objc_registerClassPair(owner);
    for (int round = 1; round <= 3; round++) {
        objc_registerClassPair(passing = objc_allocateClassPair(owner, "Passing", 0));
        id object = [passing new];
        objc_setAssociatedObject(object, &passing, [NSMutableArray array], OBJC_ASSOCIATION_RETAIN);
        [object release];
        if (destructions != round || objc_getClass("Passing")) abort();
    }
    [pool release];
    return 0;
}
