// A root class that does not declare `isa` can still have instances, and they can be copied.
#include "../expect.h"
#include <objc/runtime.h>

@interface Bare
- (int)answer;
@end

@implementation Bare
- (int)answer {
    return 42;
}
@end

int main(void) {
    id first = class_createInstance(objc_getClass("Bare"), 0), copy = object_copy(first, 0);
    EXPECT([first answer] == 42 && [copy answer] == 42);
    object_dispose(first);
    object_dispose(copy);
}
