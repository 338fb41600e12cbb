// The widest vector registers survive a cold send and forwardingTargetForSelector:.
#include "check.h"

#ifdef __x86_64__
#define WIDE __attribute__((target("avx")))
#define IS_SUPPORTED __builtin_cpu_supports("avx")
#define WIPE_REGISTERS() __builtin_ia32_vzeroall()
enum { LANES = 4 };
#else
#define WIDE
#define IS_SUPPORTED true
#define WIPE_REGISTERS() __asm__ volatile("movi v0.2d, 0; movi v7.2d, 0" ::: "v0", "v7")
enum { LANES = 2 };
#endif

typedef double V __attribute__((vector_size(LANES * 8)));
static id target;

WIDE static V sum(METHOD, V a, V b, V c, V d, V e, V f, V g, V h) {
    return a + b + c + d + e + f + g + h;
}

WIDE static id wipe(METHOD) {
    WIPE_REGISTERS();
    return target;
}

WIDE static void send_twice(id receiver) {
    V v;
    for (int lane = 0; lane < LANES; lane++) v[lane] = lane + 1;
    for (int round = 0; round < 2; round++) {
        V total = ((V(*)(id, SEL, V, V, V, V, V, V, V, V))objc_msgSend)(
            receiver, sel_registerName("sum"), v, v * 2, v * 4, v * 8, v * 16, v * 32, v * 64,
            v * 128);
        for (int lane = 0; lane < LANES; lane++) CHECK_EQUAL(total[lane], 255 * (lane + 1));
    }
}

int main(void) {
    if (!IS_SUPPORTED) return 0;
    Class adder = make_class("NSObject", "Adder"), relay = make_class("NSObject", "Relay");
    ADD_CLASS_METHOD(adder, "initialize", wipe, "v@:");
    ADD_METHOD(adder, "sum", sum, "");
    ADD_METHOD(relay, "forwardingTargetForSelector:", wipe, "@@::");
    target = class_createInstance(adder, 0);
    send_twice(target);
    id front = class_createInstance(relay, 0);
    send_twice(front);
    objc_release(front);
}
