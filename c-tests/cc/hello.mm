// Objective-C++ that needs the C++ library.
#import <objc/NSObject.h>
#include <iostream>
#include <stdexcept>

@interface Thrower : NSObject
@end

@implementation Thrower
+ (void)fail {
    throw std::runtime_error("hello");
}
@end

int main() {
    try {
        [Thrower fail];
    } catch (const std::exception &error) {
        std::cout << error.what() << '\n';
    }
}
