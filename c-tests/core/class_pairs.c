// Classes and their metaclasses are linked as on Apple's runtime.
#include "check.h"

int main(void) {
    Class root = objc_allocateClassPair(Nil, "Root", 0);
    CHECK(root && !objc_getClass("Root"));
    CHECK(!objc_allocateClassPair(Nil, "Root", 0));
    CHECK_ERROR("Root");
    CHECK(!objc_allocateClassPair(root, "TooEarly", 0));
    objc_registerClassPair(root);
    CHECK(!objc_allocateClassPair(Nil, "Root", 0) && !objc_allocateClassPair(Nil, "NSObject", 0));
    CHECK(objc_getClass("Root") == root && objc_lookUpClass("Root") == root);
    CHECK(objc_getRequiredClass("Root") == root);

    Class leaf = objc_allocateClassPair(root, "Leaf", 64);
    objc_registerClassPair(leaf);
    Class root_meta = objc_getMetaClass("Root"), leaf_meta = object_getClass((id)leaf);
    CHECK(class_getSuperclass(leaf) == root && !class_getSuperclass(root));
    CHECK(class_getSuperclass(leaf_meta) == root_meta && class_getSuperclass(root_meta) == root);
    CHECK(object_getClass((id)leaf_meta) == root_meta);
    CHECK(object_getClass((id)root_meta) == root_meta);
    CHECK(class_isMetaClass(leaf_meta) && !class_isMetaClass(leaf) && !class_isMetaClass(Nil));
    CHECK(object_isClass((id)leaf) && object_isClass((id)leaf_meta) && !object_isClass(nil));
    CHECK(!objc_allocateClassPair(leaf_meta, "UnderMeta", 0));
    CHECK_EQUAL(class_getInstanceSize(leaf), sizeof(Class));

    char zeros[64] = {0};
    CHECK(!memcmp(object_getIndexedIvars((id)leaf), zeros, 64));
    memset(object_getIndexedIvars((id)leaf), 'x', 64);
    memset(object_getIndexedIvars((id)leaf_meta), 'x', 64);
    CHECK_TEXT(class_getName(leaf), "Leaf");
    CHECK_TEXT(class_getName(leaf_meta), "Leaf");
    CHECK_TEXT(class_getName(Nil), "nil");
    CHECK_TEXT(object_getClassName(nil), "nil");

    CHECK_EQUAL(class_getVersion(leaf), 0);
    class_setVersion(leaf, -7);
    CHECK(class_getVersion(leaf) == -7 && class_getVersion(root) == 0);

    objc_disposeClassPair(root);
    CHECK_ERROR("Leaf");
    objc_disposeClassPair(objc_getClass("NSObject"));
    CHECK(objc_getClass("Root") == root && objc_getClass("NSObject"));
    objc_disposeClassPair(leaf);
    objc_disposeClassPair(root);
    CHECK(!objc_getClass("Root") && !objc_getMetaClass("Leaf"));
    CHECK_ERROR("Leaf");
    objc_disposeClassPair(objc_allocateClassPair(Nil, "Root", 0));
    CHECK(make_class(NULL, "Root"));

    // A built-in class other than NSObject gives its name up.
    Class string = make_class("NSObject", "NSString");
    CHECK(objc_getClass("NSString") == string);
}
