// Turns any model object into JSON and back, by walking its properties. It maps those that have an
// ivar of type int, long, double or bool, or a strong one that holds a string or another model.
#include <jansson.h>
#include <objc/runtime.h>

// The caller owns each result. A value of the wrong type gives nil; a missing one stays zero.
json_t *model_to_json(id model);
id model_from_json(Class cls, json_t *json);
id model_copy(id model);
