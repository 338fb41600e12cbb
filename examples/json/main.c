// Reads a model from JSON, copies it and writes the copy back, with no code for that model.
#include "mapper.h"
#include <objc/objc-arc.h>
#include <stdio.h>
#include <stdlib.h>

static void release_objects(id self, SEL _cmd) {
    (void)_cmd;
    Ivar *ivars = class_copyIvarList(object_getClass(self), NULL);
    for (Ivar *ivar = ivars; *ivar; ivar++)
        if (*ivar_getTypeEncoding(*ivar) == _C_ID) object_setIvarWithStrongDefault(self, *ivar, nil);
    free(ivars);
}

// Makes what a compiler would of an @interface. `fields` is names and types in turn, then NULL.
static Class define_model(const char *name, const char *const *fields) {
    Class cls = objc_allocateClassPair(objc_getClass("NSObject"), name, 0);
    for (; *fields; fields += 2) {
        class_addIvar(cls, fields[0], sizeof(id), 3, fields[1]);
        objc_property_attribute_t attributes[] = {{"T", fields[1]}, {"V", fields[0]}};
        class_addProperty(cls, fields[0], attributes, 2);
    }
    class_addMethod(cls, sel_registerName(".cxx_destruct"), (IMP)release_objects, "v@:");
    objc_registerClassPair(cls);
    return cls;
}

int main(void) {
    void *pool = objc_autoreleasePoolPush();
    define_model("Author", (const char *[]){"name", "@\"NSString\"", "born", "i", NULL});
    Class book = define_model("Book", (const char *[]){"title", "@\"NSString\"", "isbn", "q",
                                                       "price", "d", "inStock", "B", "author",
                                                       "@\"Author\"", "sequel", "@\"Book\"", NULL});
    json_t *input = json_loads("{\"title\": \"Emma\", \"isbn\": 9780141439587, \"price\": 7.5,"
                               " \"inStock\": true, \"sequel\": null,"
                               " \"author\": {\"name\": \"Jane Austen\", \"born\": 1775}}", 0, NULL);
    id original = model_from_json(book, input), copy = model_copy(original);
    objc_release(original);
    json_t *output = model_to_json(copy);
    json_dumpf(output, stdout, JSON_INDENT(2) | JSON_SORT_KEYS);
    bool ok = json_equal(input, output);

    json_object_set_new(input, "price", json_string("cheap"));
    bool is_refused = !model_from_json(book, input);
    printf("\na price that is a string is %s\n", is_refused ? "refused" : "accepted");
    objc_release(copy);
    json_decref(input);
    json_decref(output);
    objc_autoreleasePoolPop(pool);
    return !(ok && is_refused);
}
