// What compiled sends and counting cost beside a C call. `send TITLE` prints a table.
#import <objc/NSObject.h>
#include <objc/objc-arc.h>

#include "../measure.h"

@interface Stepper : NSObject
@end

@implementation Stepper
- (long)step:(long)value { return value + 1; }
@end

@interface Heir : Stepper
@end

@implementation Heir
- (long)step:(long)value { return [super step:value]; }
@end

static long up(UNUSED id self, UNUSED SEL sel, long value) { return value + 1; }

// Each loop has a function of its own, so that its place in memory does not depend on the others.
__attribute__((noinline)) static double time_calls(long (*volatile hidden)(id, SEL, long)) {
    long (*call)(id, SEL, long) = hidden, value = 0;
    double time = EACH(value = call(nil, NULL, value));
    VERIFY(value == 1000000);
    return time;
}

__attribute__((noinline)) static double time_sends(Stepper *stepper) {
    long value = 0;
    double time = EACH(value = [stepper step:value]);
    VERIFY(value == 1000000);
    return time;
}

__attribute__((noinline)) static double time_counting(id object) {
    id (*volatile hidden_retain)(id) = objc_retain, (*retain)(id) = hidden_retain;
    void (*volatile hidden_release)(id) = objc_release, (*release)(id) = hidden_release;
    double time = EACH(release(retain(object)));
    VERIFY([object retainCount] == 1);
    return time;
}

static void measure(UNUSED const void *unused, double *figures) {
    figures[0] = time_calls(up);
    figures[1] = time_sends([Stepper new]);
    figures[2] = time_sends([Heir new]);
    figures[3] = time_counting([Stepper new]);
}

int main(int argc, char **argv) {
    VERIFY(argc == 2);
    const char *names[] = {"C call", "send", "send, and on to super", "retain and release"};
    double times[COUNT_OF(names)] = {0};
    for (int round = 0; round < rounds(); round++) measure_in_child(measure, NULL, times, COUNT_OF(times));
    printf("%-36s %8s %8s\n", argv[1], "ns", "C calls");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        printf("%-36s %8.1f %8.2f\n", names[i], times[i], times[i] / times[0]);
}
