// A hierarchy that is spread over object files, so that they can be linked in any order.
#include "../expect.h"
#include <objc/NXConstStr.h>
#include <objc/runtime.h>

void note(const char *event);

// The name of a built-in class, which must not be taken for this one.
@interface NSObject {
    Class isa;
}
+ (int)depth;
@end

@interface Child : NSObject
@end

@interface NSObject (Extra)
+ (const char *)extra;
@end
