// The bytes of an NSData last until the pool is popped, although ARC has finished with the object.
#import <Foundation/Foundation.h>

#include "check.h"

int main(void) {
    __weak id lender;
    @autoreleasepool {
        const char *bytes;
        {
            NSData *data = [[NSData alloc] initWithBytes:"inside" length:7];
            lender = data, bytes = data.bytes;
        }
        CHECK(lender && !strcmp(bytes, "inside"));
    }
    CHECK(!lender);
}
