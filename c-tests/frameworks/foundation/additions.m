// Small things that Apple's Foundation has and Base lacks.
#import <Foundation/Foundation.h>

#include "check.h"

int main(void) {
    @autoreleasepool {
        CHECK([@"text".debugDescription isEqual:@"text"]);
        CHECK([NSArray.debugDescription isEqual:@"NSArray"]);
    }
}
