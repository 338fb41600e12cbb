// Once a thread has made a hooked call, making it again allocates nothing.
#include "heap.h"
#include "literal.h"
#include "trail.h"

typedef struct { long values[8]; } Big;

static long runs;

static long descend(METHOD, long depth, Big big) {
    return depth ? SEND(long, self, "descend:with:", depth - 1, big) : big.values[7];
}

static void touch_all(aspect_info_t *info, UNUSED void *context) {
    Big big;
    long result;
    CHECK(aspect_getArgument(info, 3, &big) && aspect_setArgument(info, 3, &big));
    aspect_invokeOriginal(info);
    aspect_getReturnValue(info, &result);
    aspect_setReturnValue(info, &result);
    runs++;
}

static void block_body(UNUSED Literal *block, aspect_info_t *info, UNUSED long depth, Big big) {
    CHECK_EQUAL(big.values[7], 42);
    touch_all(info, NULL);
}

static void check_sends(id object, int hooks) {
    Big big = {{[7] = 42}};
    long allocations = 0;
    runs = 0;
    for (int i = 0; i < 10; i++) {
        CHECK_EQUAL(SEND(long, object, "descend:with:", 2L, big), 42);
        if (i == 0) allocations = heap_allocations;
    }
    CHECK_EQUAL(heap_allocations - allocations, 0);
    CHECK_EQUAL(runs, 10 * 3 * hooks);
}

int main(void) {
    check_heap_is_counted();
    Class cls = make_class("NSObject", "Thing");
    ADD_METHOD(cls, "descend:with:", descend, "q@:q{Big=[8q]}");
    id object = SEND(id, cls, "new"), block = BLOCK(block_body, "v@?@q{Big=[8q]}", NULL);
    int hooks = 0;
    for (unsigned position = 0; position < 3; position++) {
        hook_class(cls, "descend:with:", position, touch_all, NULL);
        check_sends(object, ++hooks);
        hook_object(object, "descend:with:", position, touch_all, NULL);
        check_sends(object, ++hooks);
        CHECK(aspect_hookObjectWithBlock(object, SELECTOR("descend:with:"), position, block, NULL));
        check_sends(object, ++hooks);
    }
    objc_release(object);
}
