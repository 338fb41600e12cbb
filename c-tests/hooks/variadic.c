// A variadic method gets its register arguments, and with AspectOptionVariadic the rest too.
#include "trail.h"
#include <stdarg.h>

static double sum(METHOD, int pairs, ...) {
    va_list arguments;
    double total = 0;
    va_start(arguments, pairs);
    while (pairs--) {
        long count = va_arg(arguments, long);
        total += count * va_arg(arguments, double);
    }
    va_end(arguments);
    return total;
}

static void spoil_registers(aspect_info_t *info, UNUSED void *context) {
    char text[128];
    snprintf(text, sizeof text, "%g %g %g %d %d %d", 1.5, 2.5, 3.5, 4, 5, 6);
    note_label(info, text);
    *trail = 0;
}

#define THREE_PAIRS 1L, 0.5, 2L, 1.5, 3L, 2.5

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "sum:", sum, "d@:i");
    id object = SEND(id, cls, "new");
    double (*send)(id, SEL, int, ...) = (double (*)(id, SEL, int, ...))objc_msgSend;
    SEL sel = SELECTOR("sum:");

    for (int i = 0; i < 6; i++) {
        unsigned position = i % 3;
        aspect_token_t plain = hook_class(cls, "sum:", position, spoil_registers, NULL);
        CHECK(send(object, sel, 3, THREE_PAIRS) == 11);
        position |= AspectOptionVariadic;
        aspect_token_t whole = i < 3 ? hook_class(cls, "sum:", position, spoil_registers, NULL)
                                     : hook_object(object, "sum:", position, spoil_registers, NULL);
        CHECK(send(object, sel, 12, THREE_PAIRS, THREE_PAIRS, THREE_PAIRS, THREE_PAIRS) == 44);
        unhook(plain);
        unhook(whole);
    }
    objc_release(object);
}
