// Each work item has an autorelease pool, however busy its queue stays.
#import <Foundation/Foundation.h>

#include "check.h"

static int alive;

@interface Note : NSObject
@end
@implementation Note
- (void)dealloc {
    alive--;
    [super dealloc];
}
@end

int main(void) {
    dispatch_queue_t queue = dispatch_queue_create("work", NULL);
    dispatch_suspend(queue);
    for (int i = 0; i < 100; i++)
        dispatch_async(queue, ^{
            CHECK_EQUAL(alive++, 0);
            [[Note new] autorelease];
        });
    dispatch_resume(queue);
    dispatch_sync(queue, ^{ CHECK_EQUAL(alive, 0); });

    // Either spelling counts the same references.
    dispatch_retain(queue);
    CHECK_EQUAL([[queue retain] retainCount], 3);
    dispatch_release(queue);
    [queue release];
    CHECK_EQUAL(queue.retainCount, 1);
    [queue release];
}
