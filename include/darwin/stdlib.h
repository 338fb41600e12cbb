/* The system's <stdlib.h>, and reallocf. It is written in C89, since any file may include it. */

#include_next <stdlib.h>

#ifndef OBJRT_DARWIN_STDLIB_H
#define OBJRT_DARWIN_STDLIB_H

#ifdef __cplusplus
extern "C" {
#endif

/* As realloc, but a failure frees the old block.
 *
 * Portable programs often bring their own for Linux. This kind of inline function gives way to
 * such a definition, where a static one would clash with it. The price is that it has no address. */
extern __inline__ __attribute__((__gnu_inline__, __always_inline__)) void *
reallocf(void *__pointer, size_t __size) {
    void *__moved = realloc(__pointer, __size);
    /* For a size of zero, realloc has freed the block itself. */
    if (!__moved && __size) free(__pointer);
    return __moved;
}

#ifdef __cplusplus
}
#endif

#endif
