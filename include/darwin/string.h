/* The system's <string.h>, with strlcpy and strlcat, which glibc has only from version 2.38. */

#include_next <string.h>

#if !defined(OBJRT_DARWIN_STRING_H) && __GLIBC__ == 2 && __GLIBC_MINOR__ < 38
#define OBJRT_DARWIN_STRING_H

#include <os/objrt-libc.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Copies as much as fits in a buffer of this size, and ends it with a NUL unless the size is zero.
 * Gives the length of the source. */
OBJRT_LIBC_FUNCTION size_t strlcpy(char *__buffer, const char *__source, size_t __size) {
    size_t __length = strlen(__source);
    if (__size) {
        size_t __kept = __length < __size ? __length : __size - 1;
        memcpy(__buffer, __source, __kept);
        __buffer[__kept] = 0;
    }
    return __length;
}

/* Appends as much as fits in a buffer of this size. Gives the length that the whole would have. */
OBJRT_LIBC_FUNCTION size_t strlcat(char *__buffer, const char *__source, size_t __size) {
    size_t __start = 0;
    while (__start < __size && __buffer[__start]) __start++;
    return __start + strlcpy(__buffer + __start, __source, __size - __start);
}

#ifdef __cplusplus
}
#endif

#endif
