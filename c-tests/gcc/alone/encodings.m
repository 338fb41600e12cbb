// Sizes, skipping and struct layout, with the compiler as the judge.
#include "root.h"
#include <stddef.h>

struct Inner {
    char c;
    long double d;
};

struct Outer {
    char tag;
    struct Inner inner;
    short few[3];
    id object;
    unsigned low : 3, high : 9;
    char last;
};

union Either {
    char bytes[9];
    int number;
};

#define EXPECT_LAYOUT(type)                                  \
    EXPECT(objc_sizeof_type(@encode(type)) == sizeof(type)); \
    EXPECT(objc_alignof_type(@encode(type)) == __alignof__(type))

int main(void) {
    EXPECT_LAYOUT(struct Outer);
    EXPECT_LAYOUT(union Either);
    EXPECT_LAYOUT(_Complex double);
    EXPECT(objc_sizeof_type("l") == sizeof(long) && objc_sizeof_type("{label=cL}") == 16);
    EXPECT(objc_sizeof_type("v") == 1 && objc_sizeof_type("\"name\"s") == 2);
    EXPECT(objc_aligned_size("[3s]") == 6 && objc_promoted_size("[3s]") == 8);

    EXPECT(objc_get_type_qualifiers("VOo@") == (_F_ONEWAY | _F_BYCOPY | _F_OUT));
    EXPECT_TEXT(objc_skip_type_qualifiers("rn*8"), "*8");
    EXPECT_TEXT(objc_skip_typespec("r^{P=d[2i]}16@"), "16@");
    EXPECT_TEXT(objc_skip_offset("+16@"), "@");
    EXPECT_TEXT(objc_skip_argspec("@\"Root\"24@0:8"), "@0:8");

    // The two bit-fields start in the byte after the object.
    unsigned bits = offsetof(struct Outer, object) + sizeof(id);
    unsigned offsets[] = {0, offsetof(struct Outer, inner), offsetof(struct Outer, few),
                          offsetof(struct Outer, object), bits, bits, offsetof(struct Outer, last)};
    unsigned count = 0, offset, size, align;
    const char *type;
    struct objc_struct_layout layout;
    objc_layout_structure(@encode(struct Outer), &layout);
    for (; objc_layout_structure_next_member(&layout); count++) {
        objc_layout_structure_get_info(&layout, &offset, &align, &type);
        EXPECT(count < 7 && offset == offsets[count] && *type == "c{[@bbc"[count]);
        EXPECT(align == (count ? 16 : 1));
    }
    objc_layout_finish_structure(&layout, &size, &align);
    EXPECT(count == 7 && size == sizeof(struct Outer) && align == 16);
    return 0;
}
