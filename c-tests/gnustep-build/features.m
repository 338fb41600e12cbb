// A Base that was built against objrt has found ARC, the runtime's pools, small objects and native
// exceptions.
#import <Foundation/Foundation.h>

#include "check.h"

#include <dlfcn.h>

static void the_runtime_is_objrt(void) {
    Dl_info send, ours;
    CHECK(dladdr((void *)objc_msgSend, &send) && dladdr((void *)objrt_lastError, &ours));
    CHECK(send.dli_fbase == ours.dli_fbase);
}

static void the_runtime_counts(void) {
    __weak id weak;
    @autoreleasepool {
        __attribute__((objc_precise_lifetime)) NSObject *object = [NSObject new];
        weak = object;
        size_t before = object_getRetainCount_np(object);
        NSIncrementExtraRefCount(object);
        CHECK(object_getRetainCount_np(object) == before + 1);
        CHECK(!NSDecrementExtraRefCountWasZero(object));
    }
    CHECK(weak == nil);
}

static void the_pools_are_the_runtimes(void) {
    @autoreleasepool {
        NSObject *object = [NSObject new];
        NSIncrementExtraRefCount(object);
        objc_msgSend(object, sel_registerName("autorelease"));
        CHECK(objc_arc_autorelease_count_for_object_np(object) == 1);
    }
}

static BOOL is_small(id object) {
    uintptr_t bits = (uintptr_t)object;
    return (bits & OBJC_SMALL_OBJECT_MASK) != 0;
}

static void small_values_are_in_the_pointer(void) {
    NSNumber *number = [NSNumber numberWithInt:1234];
    CHECK(is_small(number) && number.intValue == 1234);
    CHECK(is_small(@"short") && [@"short".uppercaseString isEqual:@"SHORT"]);
}

static void exceptions_are_native(void) {
    NSString *name = nil;
    @try {
        [@[] objectAtIndex:0];
    } @catch (NSException *exception) {
        name = exception.name;
    }
    CHECK(BASE_NATIVE_OBJC_EXCEPTIONS && [name isEqual:NSRangeException]);
}

int main(void) {
    @autoreleasepool {
        the_runtime_is_objrt();
        the_runtime_counts();
        the_pools_are_the_runtimes();
        small_values_are_in_the_pointer();
        exceptions_are_native();
    }
}
