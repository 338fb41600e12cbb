// What counting costs once a process has weak references, which Base 1.31 makes for each observer
// of notifications.
#import <Foundation/Foundation.h>
#include <time.h>

enum { ROUNDS = 200, TIMES = 20000 };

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
    NSNotificationCenter *center = [NSNotificationCenter defaultCenter];
    id object = [NSObject new];
    int counts[] = {0, 1, 1000}, observers = 0;
    for (int i = 0; i < 3; i++) {
        for (; observers < counts[i]; observers++)
            [center addObserver:[NSObject new] selector:@selector(self) name:@"N" object:nil];
        printf("%-5s %4d observers: retain and release %5.1f ns, new and release %5.1f ns\n", argv[1],
               observers, best_time(retain_and_release, object), best_time(make_and_free, nil));
    }
    return 0;
}
