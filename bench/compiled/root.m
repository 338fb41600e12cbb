// Compiled without ARC. The two markers switch on libobjc2's fastest paths.

#import "root.h"

id class_createInstance(Class cls, size_t extra_bytes);
id object_dispose(id object);
id objc_retain(id object);
void objc_release(id object);
id objc_autorelease(id object);

@implementation Root
+ (void)_TrivialAllocInit {}
- (void)_ARCCompliantRetainRelease {}

+ (instancetype)alloc { return class_createInstance(self, 0); }
- (instancetype)init { return self; }
- (void)dealloc { object_dispose(self); }
- (id)retain { return objc_retain(self); }
- (void)release { objc_release(self); }
- (id)autorelease { return objc_autorelease(self); }
@end
