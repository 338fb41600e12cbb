// Hooked methods that end by jumping to each other keep their stack arguments, and their hooks end
// in order, whether the last one returns or throws.
#include "arrangements.h"
#include "race.h"
#include <objc/objc-exception.h>

// The last three are on the stack on either CPU.
#define PARAMETERS long left, long a, long b, long c, long d, long e, long f, long g, long sum
typedef long method_t(id self, SEL _cmd, PARAMETERS);

static id object;
static SEL ping, pong;
static bool is_throwing;
static long length, last_ended;
static char *deepest;

OUTLINED static long finish(long sum) {
    deepest = __builtin_frame_address(0);
    if (is_throwing) objc_exception_throw(object);
    return sum;
}

static long bounce(METHOD, PARAMETERS) {
    if (!left) return finish(sum + a + b + c + d + e + f + g);
    method_t *send = (method_t *)objc_msgSend;
    return send(self, _cmd == ping ? pong : ping, left - 1, g, a, b, c, d, e, f, sum + left);
}

static long sum_down_to(long left) { return (length * (length + 1) - left * (left + 1)) / 2; }

static void check_link(aspect_info_t *info, void *letter) {
    watch(info, letter);
    long left, sum, result;
    CHECK(aspect_getArgument(info, 2, &left) && aspect_getSelector(info) == (left % 2 ? pong : ping));
    CHECK(aspect_getInstance(info) == object);
    // The encoding of `pong` stops short of this argument.
    if (left % 2 == 0) CHECK(aspect_getArgument(info, 10, &sum) && sum == sum_down_to(left));
    if (*(char *)letter == 'b') return;
    CHECK(left >= last_ended);
    last_ended = left;
    aspect_getReturnValue(info, &result);
    CHECK_EQUAL(result, is_throwing ? 0 : sum_down_to(0) + 28);
    CHECK(aspect_getException(info) == (is_throwing ? object : nil));
}

static void start(UNUSED void *context) {
    long result = ((method_t *)objc_msgSend)(object, ping, length, 1, 2, 3, 4, 5, 6, 7, 0);
    CHECK_EQUAL(result, sum_down_to(0) + 28);
}

static long runs(const char *letters) {
    return (long)strlen(letters) - is_throwing * count_of(letters, 'a');
}

// Gives the depth of the stack at the end of the chain.
OUTLINED static long run_chain(const char *of_ping, const char *of_pong, long links) {
    struct hooks first = install((id)object_getClass(object), "ping:::::::::", of_ping, check_link);
    struct hooks second = install(object, "pong:::::::::", of_pong, check_link);
    length = links;
    for (int round = 0; round < 2; round++) {
        is_throwing = round, last_ended = 0;
        id thrown = objrt_try(start, NULL);
        CHECK(thrown == (is_throwing ? object : nil));
        objc_release(thrown);
        CHECK_EQUAL(take_runs(), (links / 2 + 1) * runs(of_ping) + links / 2 * runs(of_pong));
    }
    uninstall(second), uninstall(first);
    return (char *)__builtin_frame_address(0) - deepest;
}

int main(void) {
    Class cls = make_class("NSObject", "Player");
    ADD_METHOD(cls, "ping:::::::::", bounce, "q@:qqqqqqqqq");
    ADD_METHOD(cls, "pong:::::::::", bounce, "q@:q");
    ping = sel_registerName("ping:::::::::"), pong = sel_registerName("pong:::::::::");
    object = class_createInstance(cls, 0);

    long depth = run_chain("", "", 0);
    FOR_EACH_ARRANGEMENT(of_ping) {
        FOR_EACH_ARRANGEMENT(of_pong) {
            long reached = run_chain(of_ping, of_pong, 40);
            if (is_in_place(of_ping) && is_in_place(of_pong)) CHECK_EQUAL(reached, depth);
        }
    }
    CHECK_EQUAL(run_chain("baf", "a", 2 * scaled(50000)), depth);
    run_chain("i", "af", 600);
}
