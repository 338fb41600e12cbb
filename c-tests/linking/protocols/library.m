// This +load runs before the image whose copies of the protocols it is bound to has been loaded.
#include "plug.h"

Protocol *plug_in_load;

@interface Adapter : NSObject <Plug>
@end

@implementation Adapter
- (int)volts {
    return 230;
}
- (void)insert {
}
+ (void)load {
    Protocol *plug = plug_in_load = @protocol(Plug);
    CHECK(plug == objc_getProtocol("Plug") && [self conformsToProtocol:plug]);
    CHECK([(id)plug isEqual:(id)plug] && [(id)plug retain] == plug);
    CHECK(protocol_getMethodDescription(plug, @selector(volts), YES, YES).name);
    CHECK_TEXT(object_getClassName((id) @protocol(NSObject)), "Protocol");
    CHECK(protocol_isEqual(@protocol(NSObject), objc_getProtocol("NSObject")));
    if (!getenv("IS_PLUGIN")) CHECK(@protocol(NSObject) == objc_getProtocol("NSObject"));
}
@end
