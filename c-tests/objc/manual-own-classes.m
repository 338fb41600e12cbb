// A program that defines a class with a built-in one's name gets its own.
#include "check.h"

__attribute__((objc_root_class))
@interface NSObject {
    Class isa;
}
@end
@implementation NSObject
+ (Class)itself { return self; }
+ (id)make { return class_createInstance(self, 0); }
@end

@implementation NSObject (Extra)
- (int)extra { return 3; }
@end

@interface NSConstantString : NSObject {
    unsigned flags, length, size, hash;
    const char *data;
}
@end
@implementation NSConstantString
- (const char *)text { return data; }
@end

int main(void) {
    CHECK(objc_getClass("NSObject") == [NSObject itself]);
    CHECK(!class_respondsToSelector([NSObject itself], @selector(description)));
    id object = [NSObject make];
    CHECK_EQUAL([object extra], 3);
    objc_release(object);

    id literal = @"longer than a tagged string";
    CHECK(object_getClass(literal) == objc_getClass("NSConstantString"));
    objc_release(objc_retain(literal));
    CHECK_TEXT([literal text], "longer than a tagged string");

    int (^block)(void) = objc_retainBlock(^{ return [literal extra]; });
    CHECK_EQUAL(block(), 3);
    objc_release(block);
}
