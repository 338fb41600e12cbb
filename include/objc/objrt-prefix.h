/* What objrt-cc reads before every source file: the code that loads an image's classes, and the
 * annotations that Darwin code takes for granted.
 *
 * It includes nothing from libc, so that the file can still define _GNU_SOURCE, and it leaves names
 * such as `id` and `BOOL` free. It is written in C89, since the file may be. */

#if !defined(OBJC_OBJRT_PREFIX_H) && !defined(__ASSEMBLER__)
#define OBJC_OBJRT_PREFIX_H

/* A few of Linux's headers have members named __unused or __used. The darwin folder has a header
 * in front of each, which sets the macro aside while that one is read. */
#ifndef __unused
#define __unused __attribute__((__unused__))
#endif
#ifndef __used
#define __used __attribute__((__used__))
#endif
#ifndef __deprecated
#define __deprecated __attribute__((__deprecated__))
#endif
#ifndef __dead2
#define __dead2 __attribute__((__noreturn__))
#endif
#ifndef __pure2
#define __pure2 __attribute__((__const__))
#endif
#ifndef __cold
#define __cold __attribute__((__cold__))
#endif
#ifndef __printflike
#define __printflike(format, first) __attribute__((__format__(__printf__, format, first)))
#endif
#ifndef __scanflike
#define __scanflike(format, first) __attribute__((__format__(__scanf__, format, first)))
#endif
#define __printf0like(format, first) __printflike(format, first)
#define __deprecated_msg(message) __attribute__((__deprecated__(message)))
#define __deprecated_enum_msg(message) __deprecated_msg(message)
#define __unavailable __attribute__((__unavailable__))
#define __swift_unavailable(message)
#define __result_use_check __attribute__((__warn_unused_result__))

#if defined(__clang__) && !defined(__nonnull)
#pragma clang system_header

/* The older spellings of nullability, which clang knows only on Darwin. */
#define __nullable _Nullable
#define __null_unspecified _Null_unspecified
#define __nonnull _Nonnull

/* glibc writes `__nonnull ((1))` for an attribute, so that name has to mean both. The doubled
 * parentheses tell glibc's use from a qualifier, as in `id __nonnull (^block)(void)`. */
#define _Nonnull(...) OBJRT_NONNULL(_Nonnull(__VA_ARGS__), __VA_ARGS__, )
#define OBJRT_NONNULL(qualifier, first, ...) OBJRT_SECOND(OBJRT_IF_PARENTHESIZED first, qualifier, )
#define OBJRT_IF_PARENTHESIZED(...) , __attribute__((__nonnull__(__VA_ARGS__))),
#define OBJRT_SECOND(...) OBJRT_SECOND_OF(__VA_ARGS__)
#define OBJRT_SECOND_OF(first, second, ...) second
#endif

#ifdef __OBJC__
/* clang would pack string literals and instance variables too, which the runtime reads. */
struct objrt_unpacked { void *pointer; };
_Static_assert(__alignof__(struct objrt_unpacked) == sizeof(void *),
               "-fpack-struct is not supported in Objective-C: use #pragma pack round your structs");
#include <objc/objrt-constructor.h>
#endif

#endif
