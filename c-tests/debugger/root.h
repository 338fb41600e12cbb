// A root class for GCC, whose runtime's own has no `alloc`. root.m is built with no debug
// information, like a Foundation.
#include <objc/runtime.h>

@interface Root {
    Class isa;
}
+ (Class)class;
+ (id)alloc;
+ (id)new;
- (id)init;
@end
