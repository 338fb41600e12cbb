// The assertions without ARC.
// flags: -framework XCTest -fobjc-weak
#include "assertions.h"

static __weak id watched;

// What set-up autoreleases lasts until the test is over.
@interface Unretained : XCTestCase
@end

@implementation Unretained
- (void)setUp { watched = [[NSObject new] autorelease]; }
- (void)testIt { note(watched ? @"alive" : @"freed"); }
- (void)tearDown { [self testIt]; }
@end

int main(void) {
    @autoreleasepool {
        check_assertions();
        [[Unretained testCaseWithSelector:@selector(testIt)] runTest];
        HEARD("alive|alive");
        CHECK(!watched);
    }
}
