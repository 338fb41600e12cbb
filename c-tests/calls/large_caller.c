// A caller's frame that fills most of the stack is not copied whole.
#include "arrangements.h"
#include "stacks.h"

enum { STACK = 256 << 10 };

static id object;
static SEL sel;

static long first_byte(METHOD, const char *text) { return *text; }

static void *call_with_array(UNUSED void *nothing) {
    char array[STACK * 5 / 8] = "x";
    CHECK_EQUAL(((__typeof__(&first_byte))objc_msgSend)(object, sel, array), 'x');
    return NULL;
}

int main(void) {
    Class cls = make_class("NSObject", "Reader");
    ADD_METHOD(cls, "read:", first_byte, "q@:*");
    sel = sel_registerName("read:");
    object = class_createInstance(cls, 0);

    FOR_EACH_ARRANGEMENT(letters) {
        struct hooks hooks = install((id)cls, "read:", letters, watch);
        run_thread(call_with_array, STACK);
        CHECK_EQUAL(take_runs(), hooks.count);
        uninstall(hooks);
    }
}
