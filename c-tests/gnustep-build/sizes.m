// Base can tell how much memory an object has, wherever the runtime put it.
#import <Foundation/Foundation.h>
#import <GNUstepBase/NSObject+GNUstepBase.h>

#include "check.h"

static void check_size(id object, NSUInteger least) {
    __weak id weak = object;
    NSUInteger size = [weak sizeOfInstance];
    CHECK(size >= least && size < least + 128);
}

int main(void) {
    @autoreleasepool {
        check_size([NSObject new], sizeof(Class));
        for (NSUInteger length = 20; length <= 2000; length *= 10) {
            for (NSString *letter in @[ @"a", @"α" ]) {
                NSString *text = [@"" stringByPaddingToLength:length withString:letter startingAtIndex:0];
                // The copy of a mutable string has its characters in line.
                check_size([[text mutableCopy] copy], [letter isEqual:@"a"] ? length : 2 * length);
            }
        }
        CHECK([@[ [NSObject new] ] sizeInBytes] > [[NSObject new] sizeInBytes]);
        CHECK_EQUAL([@123456 sizeOfInstance], 0);
    }
}
