// A protocol is the same object in a library's +load and afterwards.
#include "plug.h"

int main(void) {
    CHECK(plug_in_load == @protocol(Plug) && plug_in_load == objc_getProtocol("Plug"));
    CHECK(@protocol(NSObject) == objc_getProtocol("NSObject"));
    CHECK([objc_getClass("Adapter") conformsToProtocol:@protocol(Powered)]);
    return 0;
}
