// Where a block is passed as an `id`, any other object is refused before its fields are read.
#include "../literal.h"
#include <objc/aspects.h>
#include <objc/invocation.h>

int main(void) {
    Class cls = make_class("NSObject", "Thing");
    id object = class_createInstance(cls, 0);
    SEL sel = sel_registerName("hash");
    id others[] = {object, (id)cls, (id)4};
    for (size_t i = 0; i < sizeof others / sizeof *others; i++) {
        aspect_error_t error;
        CHECK(!aspect_hookClassWithBlock(cls, sel, 0, others[i], &error));
        CHECK_EQUAL(error.code, AspectErrorInvalidArgument);
        CHECK(!aspect_hookObjectWithBlock(object, sel, 0, others[i], &error));
        CHECK_ERROR("is not a block");
        CHECK(!imp_implementationWithBlock(others[i]));
        CHECK_ERROR("is not a block");
        CHECK(!objrt_signatureOfBlock(others[i]));
        CHECK_ERROR("is not a block");
    }

    struct literal classless = stack_literal(abort, 0);
    classless.isa = NULL;
    CHECK(imp_removeBlock(imp_implementationWithBlock((id)&classless)));
    objc_release(object);
}
