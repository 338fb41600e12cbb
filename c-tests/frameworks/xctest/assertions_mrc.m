// The assertions without ARC.
// flags: -framework XCTest
#include "assertions.h"

int main(void) {
    @autoreleasepool {
        check_assertions();
    }
}
