// Vectors of LANES doubles survive a cold send and forwardingTargetForSelector:, in whichever
// register and lane the only bits are. The includer defines LANES, WIDE and IS_SUPPORTED.
#include "check.h"

#ifdef __x86_64__
#define WIPE_REGISTERS() __builtin_ia32_vzeroall()
#else
#define WIPE_REGISTERS() __asm__ volatile("movi v0.2d, 0; movi v7.2d, 0" ::: "v0", "v7")
#endif

enum { REGISTERS = 8 };
typedef double V __attribute__((vector_size(LANES * 8)));
static id target;

WIDE static V weigh(METHOD, V a, V b, V c, V d, V e, V f, V g, V h) {
    return a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h;
}

WIDE static id wipe(METHOD) {
    WIPE_REGISTERS();
    return target;
}

WIDE static void send_twice(id receiver, int index, int lane) {
    SEL sel = sel_registerName("weigh");
    V v[REGISTERS] = {0};
    v[index][lane] = 1;
    for (int round = 0; round < 2; round++) {
        V total = ((__typeof__(&weigh))objc_msgSend)(receiver, sel, v[0], v[1], v[2], v[3], v[4],
                                                     v[5], v[6], v[7]);
        for (int i = 0; i < LANES; i++) CHECK_EQUAL(total[i], i == lane ? index + 1 : 0);
    }
}

int main(void) {
    if (!IS_SUPPORTED) return 0;
    Class relay = make_class("NSObject", "Relay");
    ADD_METHOD(relay, "forwardingTargetForSelector:", wipe, "@@::");
    id front = class_createInstance(relay, 0);
    for (int i = 0; i < REGISTERS * LANES; i++) {
        char name[32];
        snprintf(name, sizeof name, "Scale%d", i);
        Class scale = make_class("NSObject", name);
        ADD_CLASS_METHOD(scale, "initialize", wipe, "v@:");
        ADD_METHOD(scale, "weigh", weigh, "");
        target = class_createInstance(scale, 0);
        send_twice(target, i / LANES, i % LANES);
        send_twice(front, i / LANES, i % LANES);
        objc_release(target);
    }
    objc_release(front);
}
