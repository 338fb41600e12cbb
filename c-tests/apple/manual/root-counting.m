// The _objc_root functions and an object's own methods change one count.
#import <Foundation/Foundation.h>
#import <objc/objc-internal.h>

#import "objc/objc-check.h"

static int deaths;

@interface Plain : NSObject
@end
@implementation Plain
- (void)dealloc {
    deaths++;
    [super dealloc];
}
@end

int main(void) {
    Plain *object = [Plain new];
    _objc_rootRetain(object);
    CHECK(_objc_rootTryRetain(object));
    CHECK([object retainCount] == 3 && _objc_rootRetainCount(object) == 3);
    [object release];
    [object release];
    CHECK(deaths == 0 && _objc_rootRetainCount(object) == 1);

    [object retain];
    [object retain];
    _objc_rootRelease(object);
    CHECK(!_objc_rootReleaseWasZero(object));
    CHECK(deaths == 0 && [object retainCount] == 1);
    _objc_rootRelease(object);
    CHECK(deaths == 1);

    object = [Plain new];
    CHECK(_objc_rootReleaseWasZero(object) && !_objc_rootTryRetain(object));
    [object dealloc];
    CHECK(deaths == 2);
}
