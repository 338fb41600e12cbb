// Throws a C++ value or an object through a method, and catches it only if asked to.
#import <objc/NSObject.h>
#include <cstdio>
#include <cstring>
#include <exception>
#include <unistd.h>

struct Noisy {
    ~Noisy() { puts("unwound"); }
};

@interface Thrower : NSObject
@end
@implementation Thrower
+ (int)throw:(const char *)what {
    Noisy noisy;
    if (!strcmp(what, "object")) @throw self;
    throw 1;
}
@end

int main(int count, char **arguments) {
    setbuf(stdout, nullptr);
    std::set_terminate([] { _exit(9); });
    if (count == 2) return [Thrower throw:arguments[1]];
    try {
        [Thrower throw:arguments[1]];
    } catch (...) {
    }
}
