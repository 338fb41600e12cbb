// An Objective-C or C++ exception, from the method or any handler, ends the hooked call and reaches
// a catcher whose registers are as it left them. So does a return.
#include "arrangements.h"
#include "clobber.h"
#import <objc/NSObject.h>

static id problem;
static bool is_cxx;
// The method, or the hook of this letter.
static char thrower;
static long finally_runs, destructions;

struct Guard {
    ~Guard() { destructions++; }
};

// More values than there are registers that a function keeps, so that each of those holds one.
#define EACH(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9) X(10) X(11)
#define LOAD(n) long integer##n = seed + n; double real##n = seed * 0.5 + n;
#define CONFIRM(n) CHECK(integer##n == seed + n && real##n == seed * 0.5 + n);

OUTLINED static void throw_if(char step) {
    if (step != thrower) return;
    thrower = 0;
    clobber_registers();
    if (is_cxx) throw 42;
    @throw problem;
}

OUTLINED static void throw_with_other_registers(char step) {
    static volatile long seed = 700;
    EACH(LOAD)
    throw_if(step);
    EACH(CONFIRM)
}

@interface Service : NSObject
@end
@implementation Service
- (void)inner {
    Guard guard;
    throw_with_other_registers('m');
}
- (void)outer { [self inner]; }
@end

static void handler(aspect_info_t *info, void *context) {
    char letter = *(char *)context;
    if (letter == 'f') {
        finally_runs++;
        CHECK(aspect_getException(info) == (thrower || is_cxx ? nil : problem));
    }
    throw_with_other_registers(letter);
    aspect_invokeOriginal(info);
}

OUTLINED static void check_catch(Service *service, SEL sel, char step, long finally_hooks) {
    static volatile long seed = 100;
    for (int round = 0; round < 2; round++) {
        is_cxx = round, thrower = step, finally_runs = destructions = 0;
        int caught = 0;
        EACH(LOAD)
        try {
            @try {
                CALL(void, service, sel);
            } @catch (NSObject *object) {
                caught = object == problem;
            }
        } catch (int number) {
            caught = number;
        }
        EACH(CONFIRM)
        CHECK_EQUAL(caught, step == '-' ? 0 : is_cxx ? 42 : 1);
        CHECK_EQUAL(destructions, step != 'b' && step != 'i');
        CHECK_EQUAL(finally_runs, finally_hooks);
    }
}

int main() {
    problem = [NSObject new];
    Service *service = [Service new];
    FOR_EACH_ARRANGEMENT(letters) {
        long finally_hooks = count_of(letters, 'f');
        struct hooks hooks = install(Service.class, "inner", letters, handler);
        // Nothing has the step '-', so that call returns.
        char steps[16];
        snprintf(steps, sizeof steps, "-m%s", letters);
        for (char *step = steps; *step; step++) {
            check_catch(service, @selector(inner), *step, finally_hooks);
        }
        // `outer` ends in a tail call.
        struct hooks around = install(service, "outer", letters, handler);
        check_catch(service, @selector(outer), 'm', 2 * finally_hooks);
        uninstall(around), uninstall(hooks);
    }
    CHECK_EQUAL([problem retainCount], 1);
    [service release];
}
