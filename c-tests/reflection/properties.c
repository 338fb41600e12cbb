// A property's attributes go from a list to a string and back.
#include "check.h"

static void has_value(objc_property_t property, const char *name, const char *expected) {
    char *value = property_copyAttributeValue(property, name);
    CHECK_TEXT(value, expected);
    free(value);
}

int main(void) {
    Class base = make_class("NSObject", "Base"), derived = make_class("Base", "Derived");
    objc_property_attribute_t given[] = {
        {"T", "@\"NSString\""}, {"R", ""}, {"&", ""}, {"N", ""}, {"V", "_vName"}};
    CHECK(class_addProperty(base, "name", given, 5));
    CHECK(!class_addProperty(base, "name", given, 1));
    CHECK(!class_addProperty(derived, "name", given, 1));
    objc_property_t name = class_getProperty(derived, "name");
    CHECK_TEXT(property_getName(name), "name");
    CHECK_TEXT(property_getAttributes(name), "T@\"NSString\",R,&,N,V_vName");
    has_value(name, "V", "_vName");
    has_value(name, "R", "");
    CHECK(!property_copyAttributeValue(name, "W") && !property_copyAttributeValue(name, ""));

    unsigned count;
    objc_property_attribute_t *parsed = property_copyAttributeList(name, &count);
    CHECK(count == 5 && !parsed[5].name && !parsed[5].value);
    for (int i = 0; i < 5; i++) {
        CHECK_TEXT(parsed[i].name, given[i].name);
        CHECK_TEXT(parsed[i].value, given[i].value);
    }
    free(parsed);

    objc_property_attribute_t odd[] = {{"T", "{pair<int, int>=ii}"}, {"N", NULL}, {"long", "x"}};
    class_replaceProperty(base, "name", odd, 3);
    CHECK_TEXT(property_getAttributes(name), "T{pair<int, int>=ii},\"long\"x");
    has_value(name, "T", "{pair<int, int>=ii}");
    has_value(name, "long", "x");

    class_replaceProperty(base, "bare", NULL, 0);
    objc_property_t bare = class_getProperty(base, "bare");
    CHECK_TEXT(property_getAttributes(bare), "");
    CHECK(!property_copyAttributeList(bare, &count) && count == 0);
    objc_property_t *list = class_copyPropertyList(base, &count);
    CHECK(count == 2 && list[0] == bare && list[1] == name && !list[2]);
    free(list);
    CHECK(!class_copyPropertyList(derived, &count) && count == 0);

    class_replaceProperty(derived, "bare", given, 1);
    CHECK(class_getProperty(derived, "bare") != bare && !*property_getAttributes(bare));
    CHECK(class_addProperty(object_getClass((id)base), "shared", given, 1));
    CHECK(class_getProperty(object_getClass((id)derived), "shared"));
    CHECK(!class_getProperty(derived, "shared"));
}
