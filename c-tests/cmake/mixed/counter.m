#import "counter.h"

@implementation Counter
@end

int count_twice(void) {
    __weak Counter *weak;
    int count;
    @autoreleasepool {
        Counter *counter = [Counter new];
        weak = counter;
        [counter twice:^{ counter.count++; }];
        count = counter.count;
    }
    return weak ? -1 : count;
}

void throw_counter(void) {
    @throw [Counter new];
}
