// Where GCC's runtime aborts or crashes on bad input, this one refuses it.
#include "check.h"
#include <objc/objc-gcc.h>

int main(void) {
    CHECK_EQUAL(objc_sizeof_type("{P=d"), 0);
    CHECK_ERROR("offset 4");
    CHECK_EQUAL(objc_sizeof_type("[3000000000c]"), 0);
    CHECK_ERROR("does not fit");
    CHECK_EQUAL(objc_alignof_type(NULL), 0);
    CHECK_TEXT(objc_skip_typespec("[3"), "");
    CHECK_TEXT(objc_skip_argspec("@?16i"), "i");
    CHECK(!objc_skip_typespec(NULL) && !objc_get_class(NULL) && !objc_get_meta_class(NULL));
    CHECK(!sel_registerTypedName(NULL, "v") && !sel_getTypedSelector(NULL));
    CHECK(!sel_getTypeEncoding(NULL) && !sel_copyTypedSelectorList(NULL, NULL));
    CHECK(!objc_thread_detach(NULL, nil, nil));
    CHECK_EQUAL(objc_condition_wait(NULL, NULL), -1);

    struct objc_struct_layout layout;
    objc_layout_structure("{P=dd", &layout);
    CHECK(!objc_layout_structure_next_member(&layout));

    // The word after the first `@` names the next field, and the one after the second a class.
    unsigned offset, count = 0;
    objc_layout_structure("{P=\"a\"@\"b\"@\"P\"\"c\"c}", &layout);
    for (; objc_layout_structure_next_member(&layout); count++) {
        objc_layout_structure_get_info(&layout, &offset, NULL, NULL);
        CHECK_EQUAL(offset, count * sizeof(id));
    }
    CHECK_EQUAL(count, 3);
    return 0;
}
