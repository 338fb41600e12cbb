/* How this folder adds a function of Darwin's libc to one of the system's headers. Any file may
 * include those, so they are written in C89, and their parameters have reserved names.
 *
 * Portable programs often bring their own version of such a function for Linux, and a static
 * function would clash with it. In C++ a template gives way to it. In C this kind of inline function
 * does, at the price of having no address. */

#ifndef OBJRT_LIBC_FUNCTION
#ifdef __cplusplus
#define OBJRT_LIBC_FUNCTION extern "C++" template <int = 0> inline
#else
#define OBJRT_LIBC_FUNCTION extern __inline__ __attribute__((__gnu_inline__, __always_inline__))
#endif
#endif
