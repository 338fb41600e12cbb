// Without ARC, overrides of retain, release and autorelease run, also from clang's shortcuts.
#import "objc-check.h"

@interface Counted : NSObject
@end
@implementation Counted
- (id)retain { return note("retain"), [super retain]; }
- (oneway void)release { note("release"), [super release]; }
- (id)autorelease { return note("autorelease"), [super autorelease]; }
- (void)dealloc {
    note("dealloc");
    [super dealloc];
}
@end

int main(void) {
    NSAutoreleasePool *pool = [NSAutoreleasePool new];
    Counted *object = [[Counted new] autorelease];
    CHECK_EQUAL([[object retain] retainCount], 2);
    [object release];
    CHECK_NOTES("autorelease retain release");

    NSUInteger (^block)(void) = [^{ return [object retainCount]; } copy];
    [pool drain];
    CHECK_EQUAL(block(), 1);
    [block release];
    CHECK_NOTES("retain release release dealloc");
}
