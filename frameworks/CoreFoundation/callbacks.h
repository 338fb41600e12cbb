// How a collection holds its values: the callbacks that every kind has, with NULL for "as an integer".

#import "bridge.h"

typedef CFDictionaryKeyCallBacks Callbacks;

// From a pointer, which may be NULL, to any of the public structs. Only some of them have a hash.
#define CALLBACKS(given, hash)                                                                               \
    ((given)                                                                                                 \
         ? (Callbacks){0, (given)->retain, (given)->release, (given)->copyDescription, (given)->equal, hash} \
         : (Callbacks){0})

HIDDEN NSString *objrt_cf_describe(const Callbacks *callbacks, const void *value);

static inline const void *hold(const Callbacks *callbacks, const void *value) {
    return callbacks->retain ? callbacks->retain(kCFAllocatorSystemDefault, value) : value;
}

static inline void drop(const Callbacks *callbacks, const void *value) {
    if (callbacks->release) callbacks->release(kCFAllocatorSystemDefault, value);
}

static inline bool are_equal(const Callbacks *callbacks, const void *first, const void *second) {
    return first == second || (callbacks->equal && callbacks->equal(first, second));
}

// Whether Foundation's own methods may describe the values.
static inline bool are_objects(const Callbacks *callbacks) {
    return callbacks->copyDescription == CFCopyDescription;
}

static inline void check_mutable(bool isMutable) {
    if (!isMutable)
        [NSException raise:NSInternalInconsistencyException format:@"an immutable collection cannot change"];
}

static inline void check_not_nil(id object) {
    if (!object) [NSException raise:NSInvalidArgumentException format:@"a collection cannot be given nil"];
}
