// Compiled protocols and those made at run time are ordinary objects, of the class named Protocol.
#include "counter.h"

static void check_protocol(id protocol) {
    EXPECT([protocol isKindOfClass:objc_getClass("Protocol")]);
    EXPECT([protocol retain] == protocol && [protocol autorelease] == protocol);
    EXPECT([[NSSet setWithObject:protocol] containsObject:protocol]);

    NSString *reason = nil;
    @try {
        [protocol removeAllObjects];
    } @catch (NSException *exception) {
        reason = [exception reason];
    }
    EXPECT(reason && strstr([reason UTF8String], "removeAllObjects"));

    // A binding retains the classes that it meets, too.
    for (Class class = object_getClass(protocol); class; class = class_getSuperclass(class)) {
        EXPECT([(id)class retain] == class);
        [(id)class release];
    }
}

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Protocol *made = objc_allocateProtocol("Made");
    objc_registerProtocol(made);
    check_protocol(@protocol(NSCoding));
    check_protocol(made);
    [pool release];
    return 0;
}
