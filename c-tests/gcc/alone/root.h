// A root class with just enough to make an instance.
#include "../expect.h"
#include <objc/message.h>
#include <objc/runtime.h>

@interface Root {
    Class isa;
}
+ (id)new;
@end

@implementation Root
+ (id)new {
    return class_createInstance(self, 0);
}
@end
