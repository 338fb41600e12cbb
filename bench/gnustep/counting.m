// What counting costs before and after the process's first weak reference, which Base 1.31 makes for
// an observer of notifications.
#import <Foundation/Foundation.h>
#include <time.h>

enum { ROUNDS = 25, TIMES = 200000 };

static void retain_and_release(id object) { [[object retain] release]; }
static void make_and_free(id object) { [[NSObject new] release]; }

static double nanoseconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e9 + now.tv_nsec;
}

static double best_time(void (*work)(id), id object) {
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        double start = nanoseconds();
        for (int i = 0; i < TIMES; i++) work(object);
        double each = (nanoseconds() - start) / TIMES;
        if (each < best) best = each;
    }
    return best;
}

int main(int argc, char **argv) {
    [NSAutoreleasePool new];
    id object = [NSObject new], observer = [NSObject new];
    double counting = best_time(retain_and_release, object), living = best_time(make_and_free, nil);
    [[NSNotificationCenter defaultCenter] addObserver:observer selector:@selector(self) name:@"N" object:nil];
    printf("%-6s retain and release %5.1f, then %5.1f; new and release %5.1f, then %5.1f ns\n", argv[1],
           counting, best_time(retain_and_release, object), living, best_time(make_and_free, nil));
    return 0;
}
