// The calls that take the place of sends under gnustep-2.2 do what the sends would.
#import "objc-check.h"

#ifdef HAS_DIRECT_METHODS
#define DIRECT __attribute__((objc_direct))
#else
#define DIRECT
#endif

@interface Custom : NSObject
+ (int)twice:(int)n DIRECT;
- (int)thrice:(int)n DIRECT;
@end

@implementation Custom
+ (void)initialize { note("initialize"); }
+ (int)twice:(int)n { return n * 2; }
- (int)thrice:(int)n { return n * 3; }
+ (id)alloc { return note("alloc"), [super alloc]; }
+ (id)allocWithZone:(NSZone *)zone { return note("zone"), [super allocWithZone:zone]; }
- (id)init {
    note("init");
    return [super init];
}
@end

int main(void) {
    CHECK_EQUAL([Custom twice:2] + [Custom twice:3], 10);
    CHECK_NOTES("initialize");

    Custom *object = [[Custom alloc] init];
    CHECK_NOTES("alloc zone init");
    CHECK_EQUAL([object thrice:2], 6);
    RELEASE(object);
    CHECK_EQUAL([object thrice:2], 0);

    object = [Custom alloc];
    CHECK_NOTES("alloc zone");
    RELEASE(object);
    object = [Custom allocWithZone:NULL];
    CHECK_NOTES("zone");
    RELEASE(object);

    Class missing = objc_getClass("Missing");
    CHECK(![missing alloc] && ![[missing alloc] init] && ![missing allocWithZone:NULL]);
}
