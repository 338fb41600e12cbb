// Each built-in method, and each member of a built-in protocol, has the encoding that the compiler
// makes of its declaration in the headers. This file names none of the real protocols, so they keep
// the runtime's own contents.
#include "objc-check.h"

#include "declared.h"

// The methods that the headers leave out.
@protocol Declared_Elsewhere_0
- (BOOL)allowsWeakReference;
- (BOOL)retainWeakReference;
- (BOOL)_tryRetain;
- (BOOL)_isDeallocating;
- (const char *)name;
- (BOOL)conformsTo:(Protocol *)other;
- (void)invoke;
@end

static Protocol *declared[64];

static bool is_for(Protocol *protocol, const char *owner) {
    const char *name = protocol_getName(protocol) + strlen("Declared_");
    return !strncmp(name, owner, strlen(owner)) && name[strlen(owner)] == '_';
}

// What `owner` declares the method to be; or with no owner, what the first declaration says.
static const char *declared_types(const char *owner, SEL selector) {
    for (Protocol **it = declared; *it; it++) {
        if (owner && !is_for(*it, owner)) continue;
        for (int kind = 0; kind < 4; kind++) {
            char *types = protocol_getMethodDescription(*it, selector, kind & 1, kind >> 1).types;
            if (types) return types;
        }
    }
    return NULL;
}

static int check_methods(Class cls) {
    unsigned count;
    Method *methods = class_copyMethodList(cls, &count);
    for (unsigned i = 0; i < count; i++) {
        SEL selector = method_getName(methods[i]);
        fprintf(stderr, "%s %s\n", class_getName(cls), sel_getName(selector));
        const char *types = declared_types(class_getName(cls), selector);
        if (*sel_getName(selector) == '.') types = "v16@0:8";
        if (!types) types = declared_types(NULL, selector);
        CHECK(types);
        CHECK_TEXT(method_getTypeEncoding(methods[i]), types);
    }
    free(methods);
    return count;
}

// Checks that `other` has each member of `one`, in the same form.
static void check_contains(Protocol *one, Protocol *other) {
    for (int kind = 0; kind < 4; kind++) {
        BOOL is_required = kind & 1, is_instance = kind >> 1;
        struct objc_method_description *methods =
            protocol_copyMethodDescriptionList(one, is_required, is_instance, NULL);
        for (struct objc_method_description *it = methods; it && it->name; it++)
            CHECK_TEXT(
                protocol_getMethodDescription(other, it->name, is_required, is_instance).types,
                it->types);
        free(methods);

        objc_property_t *properties =
            protocol_copyPropertyList2(one, NULL, is_required, is_instance);
        for (objc_property_t *it = properties; it && *it; it++)
            CHECK_TEXT(property_getAttributes(protocol_getProperty(other, property_getName(*it),
                                                                   is_required, is_instance)),
                       property_getAttributes(*it));
        free(properties);
    }
}

int main(void) {
    Protocol *all[] = {@protocol(Declared_Elsewhere_0), DECLARED};
    memcpy(declared, all, sizeof all);

    int methods = 0;
    Class *classes = objc_copyClassList(NULL);
    for (Class *it = classes; *it; it++)
        methods += check_methods(*it) + check_methods(object_getClass(*it));
    free(classes);
    CHECK(methods > 150);

    const char *names[] = {"NSObject", "NSCopying", "AspectToken", "AspectInfo"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        // The protocol NSObject is declared before the class.
        Protocol **it = declared, *built_in = objc_getProtocol(names[i]);
        while (!is_for(*it, names[i])) it++;
        check_contains(*it, built_in);
        check_contains(built_in, *it);
    }
    unsigned properties;
    free(protocol_copyPropertyList(objc_getProtocol("NSObject"), &properties));
    CHECK_EQUAL(properties, 4);
    CHECK(class_conformsToProtocol(object_getClass([NSObject class]), objc_getProtocol("NSObject")));
}
