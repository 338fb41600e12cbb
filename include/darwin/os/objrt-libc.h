/* How this folder adds a function of Darwin's libc to one of the system's headers. Any file may
 * include those, so they are written in C89, and their parameters have reserved names.
 *
 * Portable programs often bring their own version of such a function for Linux. This kind of inline
 * function gives way to that, where a static one would clash with it. The price is that it has no
 * address. */

#ifndef OBJRT_LIBC_FUNCTION
#define OBJRT_LIBC_FUNCTION extern __inline__ __attribute__((__gnu_inline__, __always_inline__))
#endif
