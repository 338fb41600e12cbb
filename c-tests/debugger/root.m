#include "root.h"

@implementation Root
+ (Class)class { return self; }
+ (id)alloc { return class_createInstance(self, 0); }
+ (id)new { return [[self alloc] init]; }
- (id)init { return self; }
@end
