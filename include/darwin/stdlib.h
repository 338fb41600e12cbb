/* The system's <stdlib.h>, with reallocf, qsort_b and atexit_b. */

#include_next <stdlib.h>

#ifndef OBJRT_DARWIN_STDLIB_H
#define OBJRT_DARWIN_STDLIB_H

#include <os/objrt-libc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* As realloc, but a failure frees the old block. */
OBJRT_LIBC_FUNCTION void *reallocf(void *__pointer, size_t __size) {
    void *__moved = realloc(__pointer, __size);
    /* For a size of zero, realloc has freed the block itself. */
    if (!__moved && __size) free(__pointer);
    return __moved;
}

#ifdef __BLOCKS__
/* libc's header declares qsort_r only under _GNU_SOURCE. */
void objrt_libc_qsort_r(void *, size_t, size_t, int (*)(const void *, const void *, void *), void *)
    __asm__("qsort_r");

struct objrt_comparison {
    int (^__compare)(const void *, const void *);
};

static __inline__ int objrt_compare_by_block(const void *__left, const void *__right, void *__by) {
    return ((struct objrt_comparison *)__by)->__compare(__left, __right);
}

/* As qsort, with a block to compare the elements. */
static __inline__ void qsort_b(void *__elements, size_t __count, size_t __size,
                               int (^__compare)(const void *, const void *)) {
    struct objrt_comparison __by;
    __by.__compare = __compare;
    objrt_libc_qsort_r(__elements, __count, __size, objrt_compare_by_block, &__by);
}

extern void *objrt_libc_image __asm__("__dso_handle") __attribute__((__visibility__("hidden")));
int objrt_libc_atexit(void (*)(void (^)(void)), void *, void *) __asm__("__cxa_atexit");
void *objrt_copy_block(void (^)(void)) __asm__("_Block_copy");

static __inline__ void objrt_call_block(void (^__work)(void)) { __work(); }

/* As atexit, with a block. */
static __inline__ int atexit_b(void (^__work)(void)) {
    return objrt_libc_atexit(objrt_call_block, objrt_copy_block(__work), &objrt_libc_image);
}
#endif

#ifdef __cplusplus
}
#endif

#endif
