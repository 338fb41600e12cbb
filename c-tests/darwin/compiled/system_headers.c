// The prefix header's macros leave the system's headers as they are.
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <stddef.h>
#include <string.h>

#include <linux/icmp.h>
#include <linux/sysctl.h>
#include <netdb.h>
#include <spawn.h>

#ifdef __cplusplus
#include <cstdlib>
#include <ext/mt_allocator.h>
#include <functional>
#include <experimental/io_context>
std::function<char *__nonnull (int, int)> has_a_comma;
#endif

// A member whose name became an attribute would be left out, with no more than a warning.
_Static_assert(offsetof(struct icmphdr, un.frag.mtu) == 6, "linux/icmp.h");
_Static_assert(sizeof(struct __sysctl_args) == 80, "linux/sysctl.h");
_Static_assert(sizeof(((posix_spawn_file_actions_t *)0)->__allocated) == 4, "spawn.h");
#pragma push_macro("__used")
#undef __used
_Static_assert(offsetof(posix_spawn_file_actions_t, __used) == 4, "spawn.h");
#pragma pop_macro("__used")

// The file's own _GNU_SOURCE counts, and the macros are back after those headers.
__used static void *find(const char *text, __unused int spare) {
    __block void *found = memmem(text, 1, "a", 1);
    ^{ found = NULL; }();
    return found;
}

// __nonnull is glibc's attribute, and Darwin's qualifier.
char *__nonnull qualified(char *__nonnull (^__nullable block)(void), int *__null_unspecified out);
char *_Nonnull (*_Nonnull pointer)(int, int);
__dead2 __printflike(1, 2) void stop(const char *_Nonnull format, ...);
