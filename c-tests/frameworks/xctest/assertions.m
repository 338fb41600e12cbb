// The assertions with ARC, from the module.
// flags: -framework XCTest -fmodules
@import XCTest;
@import Foundation;

#include "assertions.h"

int main(void) {
    @autoreleasepool {
        check_assertions();
        PASSES(XCTAssertEqual(getenv("="), NULL); XCTAssertNotEqual(test, NULL));
    }
}
