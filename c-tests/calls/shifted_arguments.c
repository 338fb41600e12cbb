// On x86-64, a result that returns in memory against its encoding pushes the last argument out of
// the registers. An after hook reads it as it was passed, although the method has overwritten it.
#include "arrangements.h"

typedef struct __attribute__((packed)) {
    char kind;
    long length;
} Header;

static Header measure(METHOD, long a, long b, long c, long last) {
    Header header = {1, a + b + c + last};
    *(volatile long *)&last = 0;
    __asm__ volatile("" : : "r"(&last) : "memory");
    return header;
}

static void check_last(aspect_info_t *info, void *letter) {
    watch(info, letter);
    long last;
    CHECK(aspect_getArgument(info, 5, &last));
    CHECK_EQUAL(last, 4);
}

int main(void) {
    Class cls = make_class("NSObject", "Ruler");
    ADD_METHOD(cls, "measure::::", measure, "v@:qqqq");
    SEL sel = sel_registerName("measure::::");
    id object = class_createInstance(cls, 0);
    FOR_EACH_ARRANGEMENT(letters) {
        struct hooks hooks = install((id)cls, "measure::::", letters, check_last);
        __typeof__(&measure) imp = (__typeof__(&measure))(void (*)(void))objc_msg_lookup(object, sel);
        CHECK_EQUAL(imp(object, sel, 1, 2, 3, 4).length, 10);
        CHECK_EQUAL(take_runs(), hooks.count);
        uninstall(hooks);
    }
}
