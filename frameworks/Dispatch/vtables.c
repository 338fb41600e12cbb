// Compiled into libdispatch, whose vtables and counts are hidden from other libraries.

#include "internal.h"

#include "vtables.h"

#define KIND(name, superclass)                                               \
    {"OS_dispatch_" #name, "OS_dispatch_" #superclass,                       \
     DISPATCH_VTABLE(name)->objrt_class, DISPATCH_VTABLE(name)->objrt_metaclass}

const struct objrt_dispatch_kind objrt_dispatch_kinds[] = {
    KIND(semaphore, object),
    KIND(group, object),
    KIND(data, object),
    KIND(io, object),
    KIND(source, object),
    KIND(queue_attr, object),
    KIND(queue, object),
    KIND(queue_serial, queue),
    KIND(queue_concurrent, queue),
    KIND(queue_global, queue),
    KIND(queue_mgr, queue),
    KIND(workloop, queue),
    KIND(queue_main, queue_serial),
    KIND(queue_runloop, queue_serial),
    {0},
};

static void *(*destruct)(void *object);

static void destruct_and_dispose(_os_object_t object) {
    destruct(object);
    _dispatch_dispose(object);
}

void objrt_dispatch_set_destructor(void *(*destructor)(void *object)) {
    destruct = destructor;
    for (const struct objrt_dispatch_kind *kind = objrt_dispatch_kinds; kind->name; kind++) {
        _os_object_vtable_s *vtable = kind->class_memory;
        __atomic_store_n(&vtable->_os_obj_dispose, destruct_and_dispose, __ATOMIC_RELEASE);
    }
}

bool objrt_dispatch_try_retain(void *object) { return _os_object_retain_weak(object); }

unsigned long objrt_dispatch_retain_count(void *object) { return _os_object_retain_count(object); }
