// Blocks answer messages; one on the heap is counted, weakly held and associated like any object.
#include "literal.h"
#include "mortal.h"

int main(void) {
    struct literal stack = stack_literal(abort, 7), global = stack;
    global.isa = _NSConcreteGlobalBlock;
    global.flags = LITERAL_IS_GLOBAL;
    CHECK(Block_copy(&global) == &global && SEND(void *, &global, "copy") == &global);
    objc_release((id)&global);
    CHECK(objc_retain((id)&stack) == (id)&stack);
    objc_release((id)&stack);
    CHECK_TEXT(object_getClassName((id)&stack), "__NSStackBlock__");
    CHECK_TEXT(object_getClassName((id)&global), "__NSGlobalBlock__");

    id heap = SEND(id, &stack, "copy"), value = new_mortal(), weak;
    CHECK_TEXT(object_getClassName(heap), "__NSMallocBlock__");
    CHECK(SEND(BOOL, heap, "isKindOfClass:", objc_getClass("NSBlock")));
    CHECK(objc_retainBlock(heap) == heap && objc_retain(heap) == heap);
    objc_initWeak(&weak, heap);
    objc_setAssociatedObject(heap, &weak, value, OBJC_ASSOCIATION_RETAIN);
    objc_release(value);
    Block_release(heap);
    SEND(void, heap, "release");
    CHECK(weak == heap && deaths == 0);
    objc_release(heap);
    CHECK(!weak && deaths == 1);

    id owner = new_mortal();
    objc_setAssociatedObject(owner, &weak, (id)&stack, OBJC_ASSOCIATION_COPY_NONATOMIC);
    struct literal *kept = (struct literal *)objc_getAssociatedObject(owner, &weak);
    CHECK(kept != &stack && kept->captured == 7);
    objc_release(owner);
}
