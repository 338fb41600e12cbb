// Selectors carry types, which can be asked for by name before any class has been used.
#include "root.h"

@interface One : Root
@end
@implementation One
- (int)agreed {
    return 1;
}
- (int)disputed {
    return 1;
}
@end

@interface Other : Root
@end
@implementation Other
- (double)disputed {
    return 2;
}
@end

int main(void) {
    EXPECT_TEXT(sel_getTypeEncoding(sel_getTypedSelector("agreed")), "i16@0:8");
    EXPECT(!sel_getTypedSelector("disputed") && !sel_getTypedSelector("unheardOf"));

    unsigned count, typed = 0;
    SEL *all = sel_copyTypedSelectorList("disputed", &count);
    for (unsigned i = 0; i < count; i++) typed += sel_getTypeEncoding(all[i]) != NULL;
    EXPECT(typed == 2 && !all[count]);
    free(all);
    EXPECT(!sel_copyTypedSelectorList("unheardOf", &count) && count == 0);

    SEL made = sel_registerTypedName("made:", "v20@0:8i16");
    EXPECT(made == sel_registerTypedName("made:", "v20@0:8i16"));
    EXPECT(sel_isEqual(made, @selector(made:)) && !sel_getTypeEncoding(@selector(made:)));
    EXPECT_TEXT(sel_getTypeEncoding(sel_getTypedSelector("made:")), "v20@0:8i16");

    Class one = objc_getClass("One");
    class_addMethod(one, sel_registerName("added"), (IMP)abort, "f16@0:8");
    EXPECT_TEXT(sel_getTypeEncoding(sel_getTypedSelector("added")), "f16@0:8");
    return 0;
}
