// Counts the process's allocations, by standing in front of glibc's allocator.
#ifndef HEAP_H
#define HEAP_H

#include "check.h"
#include <errno.h>
#include <malloc.h>

void *__libc_malloc(size_t size), *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *old, size_t size), *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *memory);

static _Atomic long heap_allocations, heap_bytes;

static void *counted(void *memory) {
    heap_allocations++;
    heap_bytes += malloc_usable_size(memory);
    return memory;
}

void *malloc(size_t size) { return counted(__libc_malloc(size)); }
void *calloc(size_t count, size_t size) { return counted(__libc_calloc(count, size)); }

void *aligned_alloc(size_t alignment, size_t size) {
    return counted(__libc_memalign(alignment, size));
}

int posix_memalign(void **memory, size_t alignment, size_t size) {
    return (*memory = aligned_alloc(alignment, size)) ? 0 : ENOMEM;
}

void *realloc(void *old, size_t size) {
    heap_bytes -= malloc_usable_size(old);
    return counted(__libc_realloc(old, size));
}

void free(void *memory) {
    heap_bytes -= malloc_usable_size(memory);
    __libc_free(memory);
}

// Valgrind replaces even these functions, and then does the accounting itself.
static inline void check_heap_is_counted(void) {
    long before = heap_allocations;
    objc_release(class_createInstance(objc_getClass("NSObject"), 4096));
    const char *preloaded = getenv("LD_PRELOAD");
    CHECK(heap_allocations > before || (preloaded && strstr(preloaded, "vgpreload")));
}

#endif
