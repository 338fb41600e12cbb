// The assertions in Objective-C++, with its classes and exceptions.
// flags: -framework XCTest -lstdc++
#include "assertions.h"

struct Pair {
    short a, b;
    bool operator!=(const Pair &other) const { return a != other.a || b != other.b; }
    void operator&() = delete;
};

enum class Color : long { red, green };

int main(void) {
    @autoreleasepool {
        check_assertions();
        Pair one = {1, 2}, other = {1, 3};
        PASSES(XCTAssertEqual(one, one); XCTAssertThrows(throw 1));
        PASSES(XCTAssertNoThrowSpecific(throw 1, Special));
        FAILS(XCTAssertEqual(one, other),
              "((one) equal to (other)) failed: (\"<01000200>\") is not equal to (\"<01000300>\")");
        FAILS(XCTAssertEqual(Color::red, Color::green),
              "((Color::red) equal to (Color::green)) failed: (\"0\") is not equal to (\"1\")");
        FAILS(XCTAssertNoThrow(throw 1), "((throw 1) does not throw) failed: throwing an unknown exception");
        RUN(throw 1);
        HEARD("failed: caught an unknown exception");
    }
}
