// Whole zmm registers survive the slow paths. AArch64 passes such vectors by reference.
#ifdef __x86_64__
#define WIDE __attribute__((target("avx512f")))
#define IS_SUPPORTED __builtin_cpu_supports("avx512f")
#else
#define WIDE
#define IS_SUPPORTED 1
#endif
#define LANES 8

#include "wide_vector_arguments.h"
