// What Base's factories return skips the pool, unless a pointer into it may outlive ARC's reference.
#import <Foundation/Foundation.h>

#include "check.h"

int main(void) {
    @autoreleasepool {
        __weak id array, data;
        {
            id strong_array = [NSMutableArray array], strong_data = [NSMutableData dataWithLength:8];
            array = strong_array, data = strong_data;
        }
        CHECK(!array && data);
    }
    CHECK([NSMutableArray.new isKindOfClass:NSArray.class] && [NSArray isSubclassOfClass:NSArray.class]);
    CHECK(![NSArray.new isKindOfClass:NSMutableArray.class] && ![NSObject.new isKindOfClass:Nil]);
    CHECK([NSArray isKindOfClass:NSObject.class] && ![NSObject isSubclassOfClass:NSArray.class]);
}
