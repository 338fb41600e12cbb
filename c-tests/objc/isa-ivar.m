// The root classes declare `isa`, so their subclasses can read it.
#include "objc-check.h"

#pragma clang diagnostic ignored "-Wdeprecated-objc-isa-usage"

@interface Thing : NSObject
@end

@implementation Thing
- (Class)ownClass {
    return isa;
}
@end

@interface Stand : NSProxy
@end

@implementation Stand
- (Class)ownClass {
    return self->isa;
}
@end

int main(void) {
    Thing *thing = [Thing new];
    Stand *stand = [Stand alloc];
    CHECK([thing ownClass] == [Thing class] && [stand ownClass] == [Stand class]);
    RELEASE(thing);
    RELEASE(stand);
}
