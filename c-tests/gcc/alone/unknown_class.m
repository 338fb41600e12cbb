// The handler for unknown classes, and names that are not constant.
#include "root.h"

Class objc_get_class(const char *name);

static Class supply(const char *name) {
    EXPECT(!objc_lookUpClass(name));
    return strcmp(name, "Alias") ? Nil : objc_lookUpClass("Root");
}

@interface Leaf : Root
@end
@implementation Leaf
@end

int main(void) {
    EXPECT(!objc_setGetUnknownClassHandler(supply));
    EXPECT(objc_getClass("Alias") == objc_getClass("Root") && !objc_getClass("Other"));
    EXPECT(objc_get_class("Alias") == objc_getClass("Root"));
    EXPECT(objc_setGetUnknownClassHandler(NULL) == supply && !objc_getClass("Alias"));

    char name[] = "Root";
    EXPECT_TEXT(class_getName(objc_get_class(name)), "Root");
    strcpy(name, "Leaf");
    EXPECT_TEXT(class_getName(objc_get_class(name)), "Leaf");
    return 0;
}
