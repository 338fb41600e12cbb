// Hooked calls run on a coroutine's stack of a few pages, and read nothing beyond its end.
#include "arrangements.h"
#include "stacks.h"
#include <stdarg.h>

enum { SIZE = 24 << 10, UNUSED_BYTE = 0x5a, BELOW = 4096 };

static id object;
static SEL sel;
static long levels, total;

static long add(METHOD, long below, ...) {
    va_list list;
    va_start(list, below);
    long sum = 0;
    for (long term; (term = va_arg(list, long));) sum += term;
    va_end(list);
    if (!below) return sum;
    __typeof__(&add) send = (__typeof__(&add))objc_msgSend;
    return sum + send(self, _cmd, below - 1, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 0L);
}

static void body(UNUSED int nothing) {
    __typeof__(&add) send = (__typeof__(&add))objc_msgSend;
    total = send(object, sel, levels, 1L, 2L, 3L, 4L, 5L, 6L, 7L, 8L, 9L, 0L);
}

int main(void) {
    Class cls = make_class("NSObject", "Adder");
    ADD_METHOD(cls, "add:", add, "q@:q");
    sel = sel_registerName("add:");
    object = class_createInstance(cls, 0);

    FOR_EACH_ARRANGEMENT(letters) {
        struct hooks hooks = install((id)cls, "add:", letters, watch);
        levels = is_in_place(letters) ? 50 : 1;
        stack_t stack = map_stack(SIZE + BELOW);
        unsigned char *below = memset(stack.ss_sp, UNUSED_BYTE, BELOW);
        ucontext_t scheduler, coroutine;
        stack_t upper = {.ss_sp = below + BELOW, .ss_size = SIZE};
        make_coroutine(&coroutine, upper, body, 0, &scheduler);
        swapcontext(&scheduler, &coroutine);
        CHECK_EQUAL(total, 45 * (levels + 1));
        CHECK_EQUAL(take_runs(), (levels + 1) * hooks.count);
        for (int i = 0; i < BELOW; i++) CHECK_EQUAL(below[i], UNUSED_BYTE);
        unmap_stack(stack);
        uninstall(hooks);
    }
}
