// A class whose superclass never loads is not registered, and using it is reported.
#import "objc-check.h"

@interface Future : NSObject
@end
@interface Orphan : Future
@end
@implementation Orphan
@end

int main(void) {
    CHECK(!objc_getClass("Orphan"));
    [Orphan class];
}
