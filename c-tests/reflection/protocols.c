// Protocols made at run time have four groups of members, inherit, and are adopted by classes.
#include "check.h"

static const char *const names[2][2] = {{"optionalClass", "optionalInstance"},
                                        {"requiredClass", "requiredInstance"}};
static const objc_property_attribute_t attributes[] = {{"T", "i"}};

static void has_members(Protocol *own, Protocol *heir, BOOL required, BOOL instance) {
    const char *name = names[required][instance];
    SEL sel = sel_registerName(name);
    unsigned count;
    struct objc_method_description *methods =
        protocol_copyMethodDescriptionList(own, required, instance, &count);
    CHECK(count == 1 && methods[0].name == sel && !methods[1].name && !methods[1].types);
    free(methods);
    CHECK(!protocol_copyMethodDescriptionList(heir, required, instance, &count) && count == 0);
    CHECK_TEXT(protocol_getMethodDescription(heir, sel, required, instance).types, "i@:");
    CHECK(!protocol_getMethodDescription(heir, sel, !required, instance).name);
    CHECK(!protocol_getMethodDescription(heir, sel, required, !instance).types);

    objc_property_t *properties = protocol_copyPropertyList2(own, &count, required, instance);
    CHECK(count == 1 && !properties[1]);
    CHECK_TEXT(property_getAttributes(properties[0]), "Ti");
    CHECK(protocol_getProperty(heir, name, required, instance) == properties[0]);
    CHECK(!protocol_getProperty(heir, name, required, !instance));
    free(properties);
}

static void adopt(Protocol *base, Protocol *heir) {
    Class cls = make_class("NSObject", "Adopter"), below = make_class("Adopter", "Below");
    CHECK(class_addProtocol(cls, heir) && !class_addProtocol(cls, heir));
    CHECK(class_conformsToProtocol(cls, base) && !class_addProtocol(cls, base));
    CHECK(!class_conformsToProtocol(below, heir) && SEND(BOOL, below, "conformsToProtocol:", base));
    unsigned count;
    Protocol **list = class_copyProtocolList(cls, &count);
    CHECK(count == 1 && list[0] == heir && !list[1]);
    free(list);
    CHECK(!class_copyProtocolList(below, &count) && count == 0);
}

int main(void) {
    Protocol *base = objc_allocateProtocol("Base"), *heir = objc_allocateProtocol("Heir");
    for (int i = 0; i < 4; i++) {
        const char *name = names[i / 2][i % 2];
        protocol_addMethodDescription(base, sel_registerName(name), "i@:", i / 2, i % 2);
        protocol_addProperty(base, name, attributes, 1, i / 2, i % 2);
    }
    protocol_addProtocol(heir, base);
    CHECK(!protocol_conformsToProtocol(heir, base) && !objc_getProtocol("Base"));
    objc_registerProtocol(base);
    protocol_addProtocol(heir, base);
    objc_registerProtocol(heir);
    protocol_addMethodDescription(base, sel_registerName("late"), "v@:", YES, YES);
    CHECK_ERROR("Base");
    for (int i = 0; i < 4; i++) has_members(base, heir, i / 2, i % 2);

    CHECK(objc_getProtocol("Base") == base && !objc_allocateProtocol("Base"));
    CHECK_TEXT(protocol_getName(heir), "Heir");
    CHECK_TEXT(object_getClassName((id)heir), "Protocol");
    CHECK(protocol_isEqual(base, base) && !protocol_isEqual(base, heir));
    CHECK(protocol_conformsToProtocol(heir, base) && protocol_conformsToProtocol(base, base));
    CHECK(!protocol_conformsToProtocol(base, heir));

    unsigned count, ours = 0;
    objc_property_t *properties = protocol_copyPropertyList(base, &count);
    CHECK(count == 1 && !strcmp(property_getName(properties[0]), "requiredInstance"));
    free(properties);
    Protocol **list = protocol_copyProtocolList(heir, &count);
    CHECK(count == 1 && list[0] == base && !list[1]);
    free(list);
    list = objc_copyProtocolList(&count);
    for (unsigned i = 0; i < count; i++) ours += list[i] == base || list[i] == heir;
    CHECK(ours == 2 && !list[count]);
    free(list);
    adopt(base, heir);
}
