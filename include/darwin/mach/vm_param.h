/* The size of a page of memory. As on Darwin for arm64, it is not a constant expression. */

#ifndef OBJRT_DARWIN_MACH_VM_PARAM_H
#define OBJRT_DARWIN_MACH_VM_PARAM_H

/* On some CPUs this has PAGE_SIZE, and it would redefine ours if it came later. */
#include <sys/types.h>
#include <sys/user.h>
#include <unistd.h>

#define vm_page_size ((size_t)sysconf(_SC_PAGESIZE))
#ifndef PAGE_SIZE
#define PAGE_SIZE vm_page_size
#endif

#define trunc_page(address) ((address) & ~(vm_page_size - 1))
#define round_page(address) trunc_page((address) + (vm_page_size - 1))

#endif
