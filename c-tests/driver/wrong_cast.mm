// A fault that only the C++ part of the undefined-behaviour sanitizer finds.
#import <objc/NSObject.h>

struct Animal {
    virtual ~Animal() {}
};
struct Bird : Animal {};
struct Fish : Animal {};

int main() {
    Animal *volatile animal = new Fish;
    return static_cast<Bird *>(animal) == nullptr || ![NSObject class];
}
