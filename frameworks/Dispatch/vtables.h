// What libdispatch, as `make gnustep` builds it, tells of its objects beyond its own API.

#include <stdbool.h>

// One kind of object. Its vtable starts with room for a class, so an object's first word can be an isa.
struct objrt_dispatch_kind {
    const char *name, *superclass_name;
    void *class_memory, *metaclass_memory;
};

#pragma GCC visibility push(default)

// A superclass comes before its subclasses. The last one has no name.
extern const struct objrt_dispatch_kind objrt_dispatch_kinds[];

// From now on, the function is given each object of those kinds just before it is destroyed.
void objrt_dispatch_set_destructor(void *(*destructor)(void *object));

// Fails once the last of the program's references has gone. libdispatch may still have its own.
bool objrt_dispatch_try_retain(void *object);

// Zero once the last of the program's references has gone.
unsigned long objrt_dispatch_retain_count(void *object);

#pragma GCC visibility pop
