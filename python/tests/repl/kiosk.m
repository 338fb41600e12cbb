// A program to look into. It prints its price whenever that changes. Its argument says how it waits:
// `loop` in a run loop, `sleep` in none, `fork` between forks, and `end` not at all. A child ends with
// its own price, which is printed too.
#if FOUNDATION
#import <Foundation/Foundation.h>
#else
#import <objc/NSObject.h>
#endif
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static int deaths;

@interface Ticket : NSObject
@end

@implementation Ticket
+ (int)deaths { return deaths; }
- (void)dealloc { deaths++; }
@end

@interface Kiosk : NSObject {
  @public
    int base;
    struct {
        double x, y;
    } place;
    unsigned isOpen : 1;
    const char *sign;
    Ticket *owned;
    __weak Ticket *watched;
    __unsafe_unretained id stale;
}
@end

@implementation Kiosk
- (int)price { return base; }
- (int)quote { return [self price]; }
@end

@interface Stall : Kiosk
@end

@implementation Stall
- (int)price { return 1; }
@end

static Kiosk *kiosk, *stall;

static void end(int signal) { _exit(signal == SIGINT ? 42 : 0); }

static void wait_a_moment(const char *how) {
#if FOUNDATION
    if (!strcmp(how, "loop")) {
        [NSRunLoop.currentRunLoop runUntilDate:[NSDate dateWithTimeIntervalSinceNow:0.005]];
    }
#endif
    static int last;
    int status = 0;
    if (!strcmp(how, "fork")) {
        if (!fork()) alarm(20), _exit([kiosk quote]);
        if (wait(&status) < 0 || !WIFEXITED(status)) abort();
        if (WEXITSTATUS(status) != last) printf("child %d\n", last = WEXITSTATUS(status));
    }
    usleep(2000);
}

int main(int count, char **arguments) {
    signal(SIGINT, end);
    signal(SIGTERM, end);
    setlinebuf(stdout);
    kiosk = [Kiosk new];
    kiosk->base = 3, kiosk->place.y = 2.5, kiosk->sign = "open";
    kiosk->stale = (__bridge id)(void *)0x1000;
    stall = [Stall new];
    if (!strcmp(arguments[count - 1], "end")) return printf("read %d\n", getchar()), 7;
    for (int last = 0;;) @autoreleasepool {
        int price = [kiosk quote];
        if (price != last) printf("price %d\n", last = price);
        wait_a_moment(arguments[count - 1]);
    }
}
