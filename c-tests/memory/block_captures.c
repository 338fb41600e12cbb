// A copied block owns the objects, blocks and __block variables that it captured.
#include "literal.h"
#include "mortal.h"

enum { OBJECT = 3, BLOCK = 7, VARIABLE = 8 };

struct variable { void *isa; struct variable *forwarding; int flags, size; long value; };
struct captor { struct literal head; id object; struct literal *inner; struct variable *variable; };

static void copy_captures(struct captor *to, struct captor *from) {
    _Block_object_assign(&to->object, from->object, OBJECT);
    _Block_object_assign(&to->inner, from->inner, BLOCK);
    _Block_object_assign(&to->variable, from->variable, VARIABLE);
}

static void dispose_of_captures(struct captor *block) {
    _Block_object_dispose(block->object, OBJECT);
    _Block_object_dispose(block->inner, BLOCK);
    _Block_object_dispose(block->variable, VARIABLE);
}

static const struct { size_t reserved, size; IMP copy, dispose; const char *types; } descriptor = {
    0, sizeof(struct captor), (IMP)copy_captures, (IMP)dispose_of_captures, "v8@?0"};

int main(void) {
    struct variable variable = {NULL, &variable, 0, sizeof variable, 5};
    struct literal inner = stack_literal(abort, 7);
    struct captor block = {stack_literal(abort, 0), new_mortal(), &inner, &variable};
    block.head.flags = LITERAL_HAS_HELPERS | LITERAL_HAS_SIGNATURE;
    block.head.descriptor = &descriptor;

    struct captor *first = Block_copy(&block), *second = Block_copy(&block);
    CHECK(first != &block && first != second && first->head.isa == _NSConcreteMallocBlock);
    CHECK(first->inner != &inner && first->inner->captured == 7);
    CHECK(variable.forwarding != &variable && variable.forwarding->value == 5);
    CHECK(first->variable == variable.forwarding && second->variable == variable.forwarding);
    CHECK(_Block_has_signature(first) && !_Block_has_signature(&inner));
    CHECK_TEXT(_Block_signature(first), "v8@?0");
    CHECK(!_Block_signature(&inner));

    CHECK(Block_copy(first) == first && retain_count(block.object) == 3);
    objc_release(block.object);
    _Block_object_dispose(&variable, VARIABLE);
    Block_release(&block);
    Block_release(second);
    Block_release(first);
    CHECK(deaths == 0 && first->variable->value == 5);
    Block_release(first);
    CHECK_EQUAL(deaths, 1);
}
