// Whole ymm registers, or on AArch64 whole q registers, survive the slow paths.
#ifdef __x86_64__
#define WIDE __attribute__((target("avx")))
#define IS_SUPPORTED __builtin_cpu_supports("avx")
#define LANES 4
#else
#define WIDE
#define IS_SUPPORTED 1
#define LANES 2
#endif

#include "wide_vector_arguments.h"
