// The kernel's own structures keep their members named __unused. They clash with libc's, so they
// have a file to themselves.
#include <asm/stat.h>

#ifdef __x86_64__
_Static_assert(sizeof(struct stat) == 144, "asm/stat.h");
#else
#include <asm/sigcontext.h>
#include <asm/signal.h>

#include <asm/ucontext.h>
_Static_assert(__builtin_offsetof(struct ucontext, uc_mcontext) == 176, "asm/ucontext.h");
#endif
