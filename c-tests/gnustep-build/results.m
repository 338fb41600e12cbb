// A collection from Base's factories skips the pool. An object that may be needed for longer stays.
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

        // Only the pool keeps the handle while it reads.
        __block BOOL has_read = NO;
        [NSNotificationCenter.defaultCenter addObserverForName:NSFileHandleReadCompletionNotification
                                                        object:nil
                                                         queue:nil
                                                    usingBlock:^(NSNotification *note) { has_read = YES; }];
        [[NSFileHandle fileHandleForReadingAtPath:@"/dev/zero"] readInBackgroundAndNotify];
        for (int i = 0; i < 100 && !has_read; i++)
            [NSRunLoop.currentRunLoop runMode:NSDefaultRunLoopMode beforeDate:NSDate.distantPast];
        CHECK(has_read);
    }
    CHECK([NSMutableArray.new isKindOfClass:NSArray.class] && [NSArray isSubclassOfClass:NSArray.class]);
    CHECK(![NSArray.new isKindOfClass:NSMutableArray.class] && ![NSObject.new isKindOfClass:Nil]);
    CHECK([NSArray isKindOfClass:NSObject.class] && ![NSObject isSubclassOfClass:NSArray.class]);
}
