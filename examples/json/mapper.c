#include "mapper.h"
#include <objc/message.h>
#include <objc/objc-arc.h>
#include <stdio.h>
#include <stdlib.h>

#define SEND(receiver, name, argument) \
    ((id(*)(id, SEL, const void *))objc_msgSend)(receiver, sel_registerName(name), argument)

// Returns false to stop the walk. `type` is the property's encoding, and `field` its ivar.
typedef bool Visitor(json_t *json, const char *key, const char *type, void *field);

static bool each_property(id model, json_t *json, Visitor *visit) {
    bool ok = true;
    for (Class cls = object_getClass(model); cls; cls = class_getSuperclass(cls)) {
        unsigned count;
        objc_property_t *properties = class_copyPropertyList(cls, &count);
        for (unsigned i = 0; ok && i < count; i++) {
            char *type = property_copyAttributeValue(properties[i], "T");
            char *ivar_name = property_copyAttributeValue(properties[i], "V");
            Ivar ivar = class_getInstanceVariable(cls, ivar_name);
            void *field = (char *)model + ivar_getOffset(ivar);
            if (type && ivar) ok = visit(json, property_getName(properties[i]), type, field);
            free(type);
            free(ivar_name);
        }
        free(properties);
    }
    return ok;
}

static bool write_field(json_t *json, const char *key, const char *type, void *field) {
    switch (*type) {
    case _C_INT: return !json_object_set_new(json, key, json_integer(*(int *)field));
    case _C_LNG_LNG: return !json_object_set_new(json, key, json_integer(*(long *)field));
    case _C_DBL: return !json_object_set_new(json, key, json_real(*(double *)field));
    case _C_BOOL: return !json_object_set_new(json, key, json_boolean(*(bool *)field));
    case _C_ID: return !json_object_set_new(json, key, model_to_json(*(id *)field));
    default: return true;
    }
}

static bool read_field(json_t *json, const char *key, const char *type, void *field) {
    json_t *value = json_object_get(json, key);
    char class_name[128] = "";
    if (!value || json_is_null(value)) return true;
    switch (*type) {
    case _C_INT:
        *(int *)field = json_integer_value(value);
        return json_is_integer(value) && *(int *)field == json_integer_value(value);
    case _C_LNG_LNG: return *(long *)field = json_integer_value(value), json_is_integer(value);
    case _C_DBL: return *(double *)field = json_number_value(value), json_is_number(value);
    case _C_BOOL: return *(bool *)field = json_is_true(value), json_is_boolean(value);
    case _C_ID:
        sscanf(type, "@\"%127[^\"<]", class_name);
        return (*(id *)field = model_from_json(objc_getClass(class_name), value));
    default: return true;
    }
}

static bool is_string(Class cls) {
    return class_respondsToSelector(cls, sel_registerName("UTF8String"));
}

json_t *model_to_json(id model) {
    if (!model) return json_null();
    if (is_string(object_getClass(model))) return json_string((char *)SEND(model, "UTF8String", 0));
    json_t *json = json_object();
    if (each_property(model, json, write_field)) return json;
    json_decref(json);
    return NULL;
}

id model_from_json(Class cls, json_t *json) {
    if (is_string(cls)) {
        const char *text = json_string_value(json);
        return text ? objc_retain(SEND((id)cls, "stringWithUTF8String:", text)) : nil;
    }
    id model = json_is_object(json) ? SEND((id)cls, "new", NULL) : nil;
    if (each_property(model, json, read_field)) return model;
    objc_release(model);
    return nil;
}

id model_copy(id model) {
    json_t *json = model_to_json(model);
    id copy = model_from_json((Class)SEND(model, "class", NULL), json);
    json_decref(json);
    return copy;
}
