// throw FRAMES: throws an object, and catches it by its class that many frames up. Each frame keeps
// the object in a variable, so with -fobjc-arc-exceptions each has a cleanup.
// Prints the nanoseconds for each throw, in the best of many rounds.

#import "root.h"

enum { THROWS = 50, ROUNDS = 200 };

@interface Failure : Root
@end

@implementation Failure
@end

@interface Worker : Root
@property(nonatomic, strong) Failure *failure;
@property(nonatomic) long finished;
@end

@implementation Worker
- (void)failAfter:(int)frames {
    __attribute__((objc_precise_lifetime)) Failure *failure = _failure;
    if (frames == 1) @throw failure;
    [self failAfter:frames - 1];
    _finished++;
}
@end

int main(int argc, char **argv) {
    int frames = argc == 2 ? atoi(argv[1]) : 1;
    Worker *worker = [[Worker alloc] init];
    worker.failure = [[Failure alloc] init];
    long long best = 0;
    for (int round = 0; round < ROUNDS; round++) {
        int caught = 0;
        long long start = nanoseconds();
        @autoreleasepool {
            for (int i = 0; i < THROWS; i++) {
                @try {
                    [worker failAfter:frames];
                } @catch (Failure *failure) {
                    caught += failure == worker.failure;
                }
            }
        }
        long long took = nanoseconds() - start;
        if (caught != THROWS || worker.finished) abort();
        if (round == 0 || took < best) best = took;
    }
    printf("%.1f\n", (double)best / THROWS);
}
