// Blocks under a root class of the program's, as libobjc2 has them.
#import "objc-check.h"
#include <objc/blocks_runtime.h>
#include <objc/objc-gnustep.h>

@interface Base : NSObject
@end
@implementation Base
- (int)answer { return 42; }
@end

static id wrong_retain(METHOD) { FAIL("a method of _NSBlock was run"); }

int main(void) {
    int captured = 7;
    int (^block)(id, short) = ^(UNUSED id self, short more) { return captured + more; };
    CHECK_TEXT(block_getType_np(block), _Block_signature(block));
    char *types = block_copyIMPTypeEncoding_np(block);
    CHECK_TEXT(types, "i20@0:8s16");
    free(types);
    CHECK(!block_copyIMPTypeEncoding_np(^(UNUSED id *pointer){}) && !block_copyIMPTypeEncoding_np(^{}));

    CHECK([(id)block retain] == block);
    CHECK(objc_create_block_classes_as_subclasses_of([Base class]));
    CHECK(!objc_create_block_classes_as_subclasses_of([NSObject class]));
    ADD_METHOD(objc_getClass("_NSBlock"), "retain", wrong_retain, "@@:");
    CHECK_EQUAL([(Base *)block answer], 42);

    id copy = [(id)block retain], stored = nil, weak;
    objc_storeStrong(&stored, block);
    CHECK(copy != block && stored != block && [copy retain] == copy && _Block_tryRetain(copy));
    CHECK([copy retainCount] == 3 && !_Block_isDeallocating(copy));
    objc_initWeak(&weak, copy);
    for (int i = 0; i < 3; i++) [copy release];
    CHECK(!objc_loadWeakRetained(&weak));
    CHECK_EQUAL(((int (^)(id, short))stored)(nil, 1), 8);
    [stored release];
}
