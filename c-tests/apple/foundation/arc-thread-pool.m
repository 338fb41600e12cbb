// What a thread of Base's autoreleases outside any pool is released, by the time that it has ended.
#import <Foundation/Foundation.h>
#include <semaphore.h>
#include <time.h>

#include "check.h"

static sem_t died;

@interface Worker : NSObject
@end

@implementation Worker
+ (void)work:(id)__unused argument {
    __unused __autoreleasing Worker *worker = [Worker new];
}
- (void)dealloc {
    sem_post(&died);
}
@end

int main(void) {
    @autoreleasepool {
        sem_init(&died, 0, 0);
        [NSThread detachNewThreadSelector:@selector(work:) toTarget:Worker.class withObject:nil];
        CHECK(!sem_timedwait(&died, &(struct timespec){.tv_sec = time(NULL) + 60}));
    }
}
